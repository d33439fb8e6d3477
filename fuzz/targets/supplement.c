/* Supplementing the first part of an input, an instrumentation profile, with the samples in its last part. */
#include "harness/dialects.h"
#include "harness/parts.h"
#include "harness/properties.h"

static pv_supplement_options choose_options(const pv_profile *samples) {
    uint64_t choices = pv_profile_total_count(samples);
    pv_supplement_options options = {.size = sizeof options};
    options.min_counters = pvf_choose(&choices, 3);
    options.cold_threshold = pvf_choose(&choices, 2) ? 0 : UINT64_C(1) << pvf_choose(&choices, 64);
    options.has_max_zero_share = pvf_choose(&choices, 2);
    options.max_zero_share = pvf_choose(&choices, 5) / 4.0;
    return options;
}

static void require_only_raised(const pv_profile *before, const pv_profile *after) {
    pvf_require(NULL, pv_profile_function_count(before) == pv_profile_function_count(after),
                "supplementing keeps the functions");
    pv_instr_function old;
    pv_instr_function new;
    for (size_t i = 0; pv_instr_function_at(before, i, &old) && pv_instr_function_at(after, i, &new); i++) {
        pvf_require(NULL,
                    old.name_hash == new.name_hash && old.hash == new.hash && old.counter_count == new.counter_count,
                    "supplementing keeps the functions");
        /* As in LLVM, a product that passes 64 bits saturates before it is divided, which can lower a huge count. */
        bool huge = false;
        for (size_t j = 0; j < old.counter_count; j++) huge |= old.counters[j] > UINT32_MAX;
        for (size_t j = 0; !huge && j < old.counter_count; j++)
            pvf_require(NULL, new.counters[j] >= old.counters[j], "supplementing lowers no count");
        for (size_t j = 1; j < old.counter_count; j++)
            pvf_require(NULL, old.counters[j] || !new.counters[j], "supplementing leaves cold paths cold");
    }
}

static void supplement(pvf_session *session, pv_string input, pv_profile *profile, const pv_profile *samples) {
    pv_supplement_options options = choose_options(samples);
    pvf_forget(session);
    pv_status status = pvf_explained(session, pv_profile_supplement(profile, samples, &options));
    bool suitable = pv_profile_family(profile) == PV_INSTR && pv_profile_family(samples) == PV_SAMPLE;
    pvf_require(session, suitable || status != PV_OK, "profiles of the wrong families are refused");
    if (status != PV_OK) return;
    pv_profile *before;
    if (pvf_read(session, input, (pv_read_options){0}, &before) == PV_OK) require_only_raised(before, profile);
    pv_profile_free(before);
    pvf_require_round_trip(session, profile, (pv_write_options){.format = PV_INDEXED, .allow_loss = true});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    if (parts.count < 2) return -1;
    pvf_session session;
    pv_profile *profile;
    pv_profile *samples = NULL;
    pvf_begin(&session, (pv_limits){0}, 1);
    if (pvf_read(&session, parts.items[0], (pv_read_options){0}, &profile) == PV_OK &&
        pvf_read(&session, parts.items[parts.count - 1], (pv_read_options){0}, &samples) == PV_OK)
        supplement(&session, parts.items[0], profile, samples);
    pv_profile_free(samples);
    pv_profile_free(profile);
    pvf_end(&session);
    return 0;
}
