/* Merging and trimming cold contexts. */
#include "model/sample_summary.h"
#include "transform/regroup.h"
#include "transform/reshape.h"

/* Finds the cold threshold as a compiler does: in the summary's first entry at or above the cutoff. */
static bool find_threshold(const pv_sample *sample, uint32_t cutoff, uint64_t *threshold) {
    pv_cutoff entries[PV_STANDARD_CUTOFFS];
    pv_sample_summary summary;
    if (!pv_sample_summarize(sample, (pv_summary_method){0}, entries, &summary)) return false;
    size_t at = 0;
    while (entries[at].cutoff < cutoff) at++;
    *threshold = entries[at].min_count;
    return true;
}

static pv_sample_key last_frames(const pv_sample_function *function, uint32_t frames) {
    pv_sample_key key = pv_key_of(function);
    if (key.caller_count < frames) return key;
    key.callers += key.caller_count - (frames - 1);
    key.caller_count = frames - 1;
    return key;
}

/* Contexts that are not cold are added first, so that each keeps its attributes and checksum when a cold one joins
 * it. */
static bool merge_cold(pv_sample *sample, uint64_t threshold, uint32_t frames) {
    pv_regrouping groups = pv_regroup_begin(sample);
    pv_sample_function *functions = sample->functions.items;
    bool ok = true;
    for (size_t i = 0; ok && i < sample->functions.count; i++)
        if (functions[i].body.total >= threshold)
            ok = pv_regroup_add(&groups, pv_key_of(&functions[i]), &functions[i].body, functions[i].head);
    for (size_t i = 0; ok && i < sample->functions.count; i++) {
        if (functions[i].body.total >= threshold) continue;
        functions[i].body.attributes = 0;
        ok = pv_regroup_add(&groups, last_frames(&functions[i], frames), &functions[i].body, functions[i].head);
    }
    return pv_regroup_end(&groups, ok, "merging cold contexts");
}

bool pv_reduce_cold(pv_sample *sample, const pv_cold_options *options) {
    if (options->cutoff > PV_COLD_CUTOFF)
        return pv_refuse(pv_sample_context(sample), PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "the cutoff is %" PRIu32 ", and can be at most %d", options->cutoff, PV_COLD_CUTOFF);
    if (!sample->flags.contexts) return true;
    uint64_t threshold = options->threshold;
    if (!threshold && !find_threshold(sample, options->cutoff ? options->cutoff : PV_COLD_CUTOFF, &threshold))
        return false;
    if (options->merge && !merge_cold(sample, threshold, options->frames ? options->frames : 1)) return false;
    if (!options->trim) return true;
    for (size_t i = 0; i < sample->functions.count; i++)
        if (sample->functions.items[i].body.total < threshold) pv_sample_mark_removed(&sample->functions.items[i]);
    pv_sample_sweep(sample);
    return true;
}
