/* The summary of a profile of either family. */
#include "model/summary.h"
#include "api/profile.h"

typedef struct owned_summary {
    pv_summary summary; /* first, so that the caller's pointer is this one's */
    pv_arena arena;     /* holds this struct too */
} owned_summary;

static bool check_cutoffs(pv_context *ctx, const pv_summary_options *options) {
    for (size_t i = 0; i < options->cutoff_count; i++)
        if (!options->cutoffs || options->cutoffs[i] > PV_CUTOFF_SCALE ||
            (i > 0 && options->cutoffs[i] < options->cutoffs[i - 1]))
            return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "cutoffs must rise, and be at most %d",
                             PV_CUTOFF_SCALE);
    return true;
}

pv_summary pv_summary_of_samples(const pv_sample_summary *samples, const pv_cutoff *cutoffs) {
    return (pv_summary){.functions = samples->functions,
                        .counts = samples->lines,
                        .total = samples->total,
                        .max_first = samples->max_head,
                        .cutoffs = cutoffs,
                        .cutoff_count = samples->cutoff_count};
}

static bool summarize(const pv_profile *profile, const pv_summary_options *options, pv_arena *arena,
                      pv_summary *summary) {
    const pv_sample_summary *stored = profile->sample.stored_summary;
    if (stored && options->cutoff_count == 0) {
        *summary = pv_summary_of_samples(
            stored, pv_arena_copy(arena, stored->cutoffs, stored->cutoff_count, sizeof(pv_cutoff)));
        return summary->cutoffs != NULL;
    }
    const uint32_t *wanted = options->cutoff_count ? options->cutoffs : pv_standard_cutoffs;
    size_t count = options->cutoff_count ? options->cutoff_count : PV_STANDARD_CUTOFFS;
    pv_cutoff *cutoffs = pv_arena_alloc(arena, count, sizeof *cutoffs);
    if (!cutoffs) return false;
    for (size_t i = 0; i < count; i++) cutoffs[i].cutoff = wanted[i];
    return pv_ops(profile)->summarize(profile, options->context_sensitive, cutoffs, count, summary);
}

pv_status pv_summary_new(const pv_profile *profile, const pv_summary_options *options, pv_summary **summary) {
    pv_context *ctx = profile->ctx;
    pv_summary_options known = {0};
    pv_arena arena = pv_arena_new(ctx);
    pv_call_begin(ctx, NULL);
    bool ok = pv_take_options(ctx, &known, sizeof known, options) && check_cutoffs(ctx, &known);
    owned_summary *owned = ok ? pv_arena_alloc(&arena, 1, sizeof *owned) : NULL;
    ok = owned && summarize(profile, &known, &arena, &owned->summary);
    if (ok) owned->arena = arena;
    else pv_arena_free(&arena);
    *summary = ok ? &owned->summary : NULL;
    return pv_call_finish(ctx, ok);
}

void pv_summary_free(pv_summary *summary) {
    if (!summary) return;
    pv_arena arena = ((owned_summary *)summary)->arena;
    pv_arena_free(&arena);
}
