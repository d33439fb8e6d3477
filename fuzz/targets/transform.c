/* Renaming, cold contexts, the layouts and the size limit, one after another, as a profile's counts pick them. */
#include "harness/dialects.h"
#include "harness/properties.h"

#include <stdlib.h>
#include <string.h>

/* Each stops at 2^64-1. */
typedef struct sums {
    uint64_t totals, lines, inlined_lines, heads;
    size_t functions, callees;
} sums;

static uint64_t plus(uint64_t a, uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }

static void add_body(const pv_profile *profile, const pv_sample_body *body, bool inlined, sums *found) {
    pv_sample_entry entry;
    pv_sample_location line = {UINT32_MAX, UINT32_MAX};
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++) {
        if (entry.kind == PV_ENTRY_TARGET)
            pvf_require(NULL, line.line == entry.location.line && line.discriminator == entry.location.discriminator,
                        "a call target has a line");
        if (entry.kind != PV_ENTRY_LINE) continue;
        line = entry.location;
        found->lines = plus(found->lines, entry.count);
        if (inlined) found->inlined_lines = plus(found->inlined_lines, entry.count);
    }
    found->callees += body->callee_count;
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++) add_body(profile, &callee, true, found);
}

static sums sums_of(const pv_profile *profile) {
    sums found = {.totals = pv_profile_total_count(profile), .functions = pv_profile_function_count(profile)};
    pv_sample_body function;
    for (size_t i = 0; pv_sample_function_at(profile, i, &function); i++) {
        found.heads = plus(found.heads, function.head);
        add_body(profile, &function, false, &found);
    }
    return found;
}

static void require_conserved(const pvf_session *session, sums before, const pv_profile *profile) {
    sums after = sums_of(profile);
    pvf_require(session, after.functions <= before.functions, "adding up makes no new function");
    if (session->fired[PV_R_CHECKSUM_CONFLICT] || session->fired[PV_R_COUNT_CONFLICT] || session->fired[PV_R_OVERFLOW])
        return;
    pvf_require(session,
                after.totals == before.totals && after.lines == before.lines && after.heads == before.heads &&
                    after.inlined_lines == before.inlined_lines,
                "adding up conserves the counts");
}

enum { MOST_RENAMED = 4 };

/* Rotates some names, which keeps them apart, or gives them all one name. */
static bool rename_some(pvf_session *session, pv_profile *profile, bool collide) {
    pv_renaming renamings[MOST_RENAMED];
    size_t count = 0;
    pv_string name;
    for (size_t i = 0; count < MOST_RENAMED && pv_profile_name_at(profile, i, &name); i++)
        if (name.size && !memchr(name.data, '\0', name.size)) renamings[count++].from = name;
    /* The profile's own strings would not outlast the change. */
    for (size_t i = 0; i < count; i++) {
        char *copy = malloc(renamings[i].from.size);
        pvf_require(NULL, copy != NULL, "a name fits in memory");
        renamings[i].from.data = copy ? memcpy(copy, renamings[i].from.data, renamings[i].from.size) : NULL;
    }
    /* A target that a site lists twice is added up by any renaming, so that is done with first. */
    for (size_t i = 0; i < count; i++) renamings[i].to = renamings[i].from;
    sums before = sums_of(profile);
    pvf_forget(session);
    pv_status status = pvf_explained(session, pv_profile_rename(profile, renamings, count));
    if (status == PV_OK) require_conserved(session, before, profile);
    uint64_t measured = status == PV_OK ? pvf_measurements(profile) : 0;

    for (size_t i = 0; i < count; i++) renamings[i].to = renamings[collide ? 0 : (i + 1) % count].from;
    if (status == PV_OK) before = sums_of(profile);
    for (size_t turn = 0; status == PV_OK && turn < (collide ? 1 : count); turn++) {
        pvf_forget(session);
        status = pvf_explained(session, pv_profile_rename(profile, renamings, count));
        if (status == PV_OK) require_conserved(session, before, profile);
    }
    pvf_require(session, status != PV_OK || collide || pvf_measurements(profile) == measured,
                "a full turn of renamings is the identity");
    for (size_t i = 0; i < count; i++) free((void *)renamings[i].from.data);
    return status == PV_OK;
}

static bool reduce_cold(pvf_session *session, pv_profile *profile, uint64_t *choices) {
    pv_cold_options options = {.size = sizeof options};
    options.merge = pvf_choose(choices, 2);
    options.trim = pvf_choose(choices, 2);
    options.frames = pvf_choose(choices, 4);
    options.cutoff = pvf_choose(choices, 10) * 100000;
    options.threshold = pvf_choose(choices, 2) ? 0 : UINT64_C(1) << pvf_choose(choices, 24);
    sums before = sums_of(profile);
    pvf_forget(session);
    if (pvf_explained(session, pv_sample_reduce_cold(profile, &options)) != PV_OK) return false;
    if (!options.trim) require_conserved(session, before, profile);
    pv_sample_body function;
    bool trimmed = options.trim && (pv_sample_flags(profile) & PV_SAMPLE_CONTEXTS);
    for (size_t i = 0; trimmed && pv_sample_function_at(profile, i, &function); i++)
        pvf_require(session, function.total >= options.threshold, "trimming leaves no cold context");
    return true;
}

static bool change_layout(pvf_session *session, pv_profile *profile, bool flat, bool copy_into_base) {
    sums before = sums_of(profile);
    bool had_contexts = pv_sample_flags(profile) & PV_SAMPLE_CONTEXTS;
    pvf_forget(session);
    if (pvf_explained(session, flat ? pv_sample_flatten(profile) : pv_sample_nest(profile, copy_into_base)) != PV_OK)
        return false;
    sums after = sums_of(profile);
    pvf_require(session, !(pv_sample_flags(profile) & PV_SAMPLE_CONTEXTS), "neither layout has contexts");
    if (flat == had_contexts) require_conserved(session, before, profile);
    else if (flat)
        pvf_require(session, after.callees == 0 && after.lines >= before.lines, "flattening keeps every line's count");
    else pvf_require(session, copy_into_base || after.lines <= before.lines, "nesting adds to no line");
    return true;
}

static void fit(pvf_session *session, pv_profile *profile, uint64_t choices) {
    pv_write_options options = pvf_choose_dialect(PV_SAMPLE_TEXT + pvf_choose(&choices, 5), pvf_mix(0, choices));
    options.size = sizeof options;
    pvf_bytes output;
    pv_status status = pvf_write(session, profile, options, &output);
    free(output.data);
    if (status != PV_OK) return;
    uint64_t limit = output.size * (1 + (uint64_t)pvf_choose(&choices, 8)) / 8;
    bool fitted_before = output.size <= limit;
    size_t functions = pv_profile_function_count(profile);
    pvf_forget(session);
    status = pvf_explained(session, pv_sample_fit(profile, &options, limit));
    bool dropped = pv_profile_function_count(profile) < functions;
    pvf_require(session, dropped == (status == PV_OK && !fitted_before), "functions go only to make the output fit");
    pvf_require(session, dropped == session->fired[PV_R_LOST_DATA], "dropped functions are reported");
    if (status != PV_OK) return;
    status = pvf_write(session, profile, options, &output);
    pvf_require(session, status == PV_OK && output.size <= limit, "the output fits its limit");
    free(output.data);
}

static void transform(pvf_session *session, pv_profile *profile, uint64_t choices) {
    if (!rename_some(session, profile, pvf_choose(&choices, 2))) return;
    if (pv_profile_family(profile) == PV_SAMPLE) {
        if (!reduce_cold(session, profile, &choices)) return;
        for (uint32_t steps = pvf_choose(&choices, 3); steps > 0; steps--) {
            bool flat = pvf_choose(&choices, 2);
            if (!change_layout(session, profile, flat, pvf_choose(&choices, 2))) return;
        }
        fit(session, profile, choices);
    }
    pvf_require_some_round_trip(session, profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pvf_session session;
    pv_profile *profile;
    pvf_begin(&session, (pv_limits){0}, 1);
    if (pvf_read(&session, (pv_string){(const char *)data, size}, (pv_read_options){0}, &profile) == PV_OK)
        transform(&session, profile, pvf_mix(1, pv_profile_total_count(profile)));
    pv_profile_free(profile);
    pvf_end(&session);
    return 0;
}
