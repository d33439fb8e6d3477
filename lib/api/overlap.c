/* The public calls of profvet/overlap.h, and the hot threshold that it falls back on. */
#include "analysis/overlap.h"
#include "analysis/counts.h"
#include "api/profile.h"

pv_status pv_hot_threshold(const pv_profile *profile, uint64_t *threshold) {
    pv_call_begin(profile->ctx, NULL);
    return pv_call_finish(profile->ctx, pv_find_hot_threshold(profile->ctx, profile, threshold));
}

/* Begins the call. A profile with no functions counts as one of either family. */
static bool begin_overlap(pv_overlap_pair *pair, pv_family family, const pv_overlap_options *options) {
    pv_call_begin(pair->ctx, NULL);
    if (!pv_take_options(pair->ctx, &pair->options, sizeof pair->options, options)) return false;
    pair->ctx->source = pair->options.source;
    for (size_t side = 0; side < SIDES; side++)
        if (pair->profile[side]->family != family && pv_profile_function_count(pair->profile[side]))
            return pv_refuse(pair->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the %s profile is not %s profile",
                             side == BASE ? "base" : "test", pv_family_name(family));
    return true;
}

pv_status pv_instr_overlap_of(const pv_profile *base, const pv_profile *test, const pv_overlap_options *options,
                              pv_instr_overlap *overlap) {
    pv_overlap_pair pair = {.ctx = test->ctx, .profile = {base, test}, .instr = {&base->instr, &test->instr}};
    pv_instr_overlap result = {0};
    bool ok = begin_overlap(&pair, PV_INSTR, options) && pv_measure_instr_overlap(&pair, &result);
    *overlap = ok ? result : (pv_instr_overlap){0};
    return pv_call_finish(pair.ctx, ok);
}

/* As a compiler would find it: in the stored summary, if there is one. */
static pv_status find_hot_count(const pv_profile *profile, uint64_t *count) {
    pv_summary *summary;
    pv_status status = pv_summary_new(profile, NULL, &summary);
    if (status != PV_OK) return status;
    const pv_cutoff *hot = pv_summary_hot_cutoff(summary);
    if (hot) *count = hot->min_count;
    else status = pv_hot_threshold(profile, count);
    pv_summary_free(summary);
    return status;
}

pv_status pv_sample_overlap_of(const pv_profile *base, const pv_profile *test, const pv_overlap_options *options,
                               pv_sample_overlap *overlap) {
    pv_overlap_pair pair = {.ctx = test->ctx, .profile = {base, test}};
    pv_sample_overlap result = {0};
    *overlap = result;
    for (size_t side = 0; side < SIDES; side++) {
        pv_status status = find_hot_count(pair.profile[side], &pair.hot_from[side]);
        if (status != PV_OK) return status;
    }
    bool ok = begin_overlap(&pair, PV_SAMPLE, options) && pv_measure_sample_overlap(&pair, &result);
    if (ok) *overlap = result;
    return pv_call_finish(pair.ctx, ok);
}
