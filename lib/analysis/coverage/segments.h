/* Flattens nested regions into segments, and segments into lines. */
#ifndef PV_ANALYSIS_COVERAGE_SEGMENTS_H
#define PV_ANALYSIS_COVERAGE_SEGMENTS_H

#include "analysis/coverage/coverage.h"

/* A region with its count. */
typedef struct pv_span {
    uint64_t start, end;
    uint64_t count;
    pv_region_kind kind;
} pv_span;

static inline pv_span pv_span_of(const pv_covered_function *function, const pv_region *region) {
    return (pv_span){pv_start_of(region), pv_end_of(region), pv_count_of(function, region->counter),
                     (pv_region_kind)region->kind};
}

static inline bool pv_same_range(const pv_span *a, const pv_span *b) {
    return a->start == b->start && a->end == b->end;
}

/* Of spans with one range, those of the lowest kind add up. The others would count the same run again, as a macro that
 * expands to just another macro does. */
static inline void pv_span_absorb(pv_span *span, const pv_span *same_range) {
    if (same_range->kind < span->kind) *span = *same_range;
    else if (same_range->kind == span->kind) span->count += same_range->count;
}

/* A zeroed one is empty. The caller fills in `spans`. */
typedef struct pv_segmenter {
    PV_VEC(pv_span) spans, sort_room;
    PV_VEC(uint32_t) open, by_end; /* indexes of spans: a stack, and a heap of those that end first */
    PV_VEC(pv_segment) segments;
    /* A segment that repeats a count is left out. If skipped text comes next on its line, the line then begins with
     * that and has no code. So it matters which counts are equal, and not only which are 0. */
    bool lines_depend_on_equal_counts;
    uint32_t line_of_last_optional; /* of the last segment that could be left out */
} pv_segmenter;

/* Makes room for this many spans in all, and for their segments. */
PV_MUST_USE bool pv_segmenter_reserve(pv_context *ctx, pv_segmenter *segmenter, size_t spans);
void pv_segmenter_free(pv_context *ctx, pv_segmenter *segmenter);

/* Replaces `segments` with those of `spans`, which it uses up. It allocates nothing, so any thread can run it. */
void pv_make_segments(pv_segmenter *segmenter);

typedef struct pv_line_walk {
    const pv_segment *next, *end;
    const pv_segment *carried; /* the last one on an earlier line; or NULL */
    uint64_t line;
} pv_line_walk;

pv_line_walk pv_walk_lines(const pv_segmenter *segmenter);
/* The next lines that have code. A run costs the same however long it is. False at the end. */
bool pv_next_line_run(pv_line_walk *walk, pv_line_run *run);

#endif
