#include "analysis/coverage/file_counts.h"

#include "core/map.h"

void pv_file_counter_free(pv_file_counter *counter) {
    pv_context *ctx = counter->ctx;
    pv_segmenter_free(ctx, &counter->segmenter);
    PV_VEC_FREE(ctx, &counter->lines);
    PV_VEC_FREE(ctx, &counter->branches);
}

/* A macro in a header can have a region for each of a million uses, so equal ranges are added up as they come. */
typedef struct span_set {
    pv_context *ctx;
    pv_segmenter *segmenter;
    pv_map by_range;
    size_t guess; /* ranges tend to come again in the same order */
} span_set;

enum { TYPICAL_RANGES = 1024 };

static bool add_span(span_set *set, pv_span span) {
    pv_span *spans = set->segmenter->spans.items;
    size_t count = set->segmenter->spans.count;
    if (set->guess < count && pv_same_range(&spans[set->guess], &span)) {
        pv_span_absorb(&spans[set->guess++], &span);
        return true;
    }
    uint64_t hash = pv_hash_more(pv_hash(set->ctx, span.start), span.end);
    pv_probe probe = pv_map_probe(&set->by_range, hash);
    for (uint32_t id; pv_map_next(&set->by_range, &probe, &id);) {
        if (!pv_same_range(&spans[id], &span)) continue;
        pv_span_absorb(&spans[id], &span);
        set->guess = (size_t)id + 1;
        return true;
    }
    return PV_PUSH(set->ctx, &set->segmenter->spans, span) && pv_map_add(set->ctx, &set->by_range, hash, count);
}

static bool add_spans(span_set *set, const pv_covered_function *function, uint32_t file_id) {
    pv_regions regions = pv_regions_in(&function->shape->mapping, file_id);
    for (const pv_region *region = regions.first; region < regions.end; region++)
        if (pv_covers_text(region) && !add_span(set, pv_span_of(function, region))) return false;
    return true;
}

static bool count_segments(pv_file_counter *counter, const pv_source_file *file) {
    const pv_coverage *coverage = counter->coverage;
    span_set set = {.ctx = counter->ctx, .segmenter = &counter->segmenter};
    bool ok = pv_map_reserve(set.ctx, &set.by_range, TYPICAL_RANGES);
    for (size_t i = 0; ok && i < file->file_ids.count; i++) {
        pv_function_part part = file->file_ids.items[i];
        pv_prefetch_functions_of(coverage, file, i);
        ok = add_spans(&set, &coverage->functions.items[part.function], part.index);
    }
    pv_map_free(set.ctx, &set.by_range);
    if (!ok || !pv_segmenter_reserve(set.ctx, set.segmenter, set.segmenter->spans.count)) return false;
    pv_make_segments(set.segmenter);
    return true;
}

static bool count_lines(pv_file_counter *counter) {
    pv_line_walk walk = pv_walk_lines(&counter->segmenter);
    counter->lines.count = 0;
    for (pv_line_run run; pv_next_line_run(&walk, &run);)
        if (!PV_PUSH(counter->ctx, &counter->lines, run)) return false;
    return true;
}

bool pv_count_file(pv_file_counter *counter, const pv_source_file *file, uint64_t flags, pv_file_counts *counts) {
    counter->branches.count = 0;
    if (!count_segments(counter, file) || !count_lines(counter)) return false;
    if (!(flags & PV_COVERAGE_SKIP_BRANCHES) &&
        !pv_list_line_branches(counter->ctx, counter->coverage, file, flags & PV_COVERAGE_SEPARATE_BRANCHES,
                               &counter->branches))
        return false;
    *counts = (pv_file_counts){
        .segments = counter->segmenter.segments.items,
        .segment_count = counter->segmenter.segments.count,
        .lines = counter->lines.items,
        .line_run_count = counter->lines.count,
        .branches = counter->branches.items,
        .branch_count = counter->branches.count,
    };
    return true;
}
