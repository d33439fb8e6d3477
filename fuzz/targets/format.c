/* The target of each format. The build names the format in FUZZED_FORMAT. */
#include "harness/binaries.h"
#include "harness/made_up_code.h"
#include "harness/properties.h"

#include <stdlib.h>

static void require_summary_adds_up(pvf_session *session, const pv_profile *profile) {
    static const uint32_t cutoffs[] = {0, PV_HOT_CUTOFF, PV_CUTOFF_SCALE};
    pv_summary_options options = {.size = sizeof options, .cutoffs = cutoffs, .cutoff_count = 3};
    pv_summary *summary;
    pvf_forget(session);
    if (pvf_explained(session, pv_summary_new(profile, &options, &summary)) != PV_OK) return;
    const pv_cutoff *hot = &summary->cutoffs[1];
    const pv_cutoff *all = &summary->cutoffs[2];
    pvf_require(session,
                summary->functions <= pv_profile_function_count(profile) && hot->counts <= all->counts &&
                    all->counts <= summary->counts && (all->counts > 0) == (summary->total > 0),
                "a summary's parts fit in its whole");
    pv_summary_free(summary);
}

/* The made-up binary mostly has the build ID of the first segment. */
static void require_same_frames_when_written(pvf_session *session, pv_string input, const pv_profile *addresses) {
    pvf_code code;
    pv_memory_segment program = {0};
    pv_memprof_segment_at(addresses, 0, &program);
    pv_profiled_binary binary = {.size = sizeof binary,
                                 .build_id = input.size % 128 == 8 ? pv_string_of("other") : program.build_id,
                                 .position_independent = input.size % 128 == 16,
                                 .look_up = pvf_look_up,
                                 .user = &code};
    pv_read_options options = {.profiled_binary = &binary};
    pv_profile *resolved;
    pvf_require_failed_allocation_shows(input, options, pvf_check_with(session, input, options, &resolved));
    if (!resolved) return;
    pvf_require_some_round_trip(session, resolved);
    pvf_bytes output;
    pv_profile *again = NULL;
    pv_status status = pvf_write(session, addresses, (pv_write_options){.format = PV_MEMPROF_RAW}, &output);
    if (status == PV_OK) status = pvf_read(session, pvf_view(output), options, &again);
    pvf_require(session, again ? pvf_measurements(again) == pvf_measurements(resolved) : status == PV_OVER_LIMIT,
                "addresses that were written again give the same records");
    free(output.data);
    pv_profile_free(again);
    pv_profile_free(resolved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pv_string input = {(const char *)data, size};
    pvf_session session;
    pv_profile *profile;
    pvf_begin(&session, (pv_limits){0}, 1);
    pvf_verdict verdict = pvf_check(&session, input, &profile);
    bool is_ours = verdict.info.format == FUZZED_FORMAT;
    if (is_ours) {
        pvf_require_same_when_explained(input, verdict);
        pvf_require_limits_hold(input, verdict);
        /* Each takes another read, so they take turns. */
        uint64_t turn = (pvf_mix_bytes(0, input) >> 32) % 4;
        if (turn == 0) pvf_require_failed_allocation_shows(input, (pv_read_options){0}, verdict);
        if (turn == 1) pvf_require_parts_can_go(input, verdict);
    }
    if (is_ours && profile) {
        require_summary_adds_up(&session, profile);
        pvf_require_round_trip(&session, profile, (pv_write_options){.format = FUZZED_FORMAT, .allow_loss = true});
        pvf_require_some_round_trip(&session, profile);
        if (verdict.info.format == PV_MEMPROF_RAW) require_same_frames_when_written(&session, input, profile);
    }
    pv_profile_free(profile);
    if (verdict.info.format == PV_RAW) pvf_read_with_binaries(&session, input);
    pvf_end(&session);
    return is_ours ? 0 : -1;
}
