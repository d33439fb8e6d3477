#include "analysis/coverage/measures.h"

#include "analysis/coverage/segments.h"
#include "core/map.h"
#include "core/parallel.h"

static void tally(pv_small_measure *measure, uint32_t items, bool covered) {
    measure->total += items;
    measure->covered += covered ? items : 0;
}

static void measure_regions(pv_function_measures *measures, const pv_covered_function *function) {
    pv_regions regions = pv_all_regions(&function->shape->mapping);
    for (const pv_region *region = regions.first; region < regions.end; region++)
        tally(&measures->regions, region->kind == PV_REGION_CODE, pv_count_of(function, region->counter));
}

static void measure_lines(pv_function_measures *measures, const pv_covered_function *function,
                          pv_segmenter *segmenter) {
    const pv_mapping *mapping = &function->shape->mapping;
    pv_regions regions = pv_regions_in(mapping, mapping->main_file_id);
    for (const pv_region *region = regions.first; region < regions.end; region++)
        if (pv_covers_text(region)) segmenter->spans.items[segmenter->spans.count++] = pv_span_of(function, region);
    pv_make_segments(segmenter);
    pv_line_walk walk = pv_walk_lines(segmenter);
    for (pv_line_run run; pv_next_line_run(&walk, &run);) tally(&measures->lines, run.last - run.first + 1, run.count);
}

static void measure_branches_in(pv_function_measures *measures, const pv_covered_function *function, uint32_t file_id) {
    pv_regions regions = pv_regions_in(&function->shape->mapping, file_id);
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        if (!pv_is_branch(region)) continue;
        tally(&measures->branches, region->counter != PV_COUNTER_ZERO, pv_count_of(function, region->counter));
        tally(&measures->branches, region->false_counter != PV_COUNTER_ZERO,
              pv_count_of(function, region->false_counter));
    }
}

static void measure_conditions(pv_function_measures *measures, const pv_covered_function *function,
                               const pv_coverage_decision *decision) {
    if (pv_region_of(function, decision->region)->file_id != function->shape->mapping.main_file_id) return;
    for (size_t i = 0; i < decision->condition_count; i++) {
        const pv_region *region = pv_region_of(function, decision->conditions[i].region);
        bool can_vary = region->counter != PV_COUNTER_ZERO && region->false_counter != PV_COUNTER_ZERO;
        tally(&measures->conditions, can_vary, decision->conditions[i].covered);
    }
}

static void measure_function(pv_function_measures *measures, const pv_covered_function *function,
                             pv_segmenter *segmenter) {
    const pv_shape *shape = function->shape;
    *measures = (pv_function_measures){0};
    measure_regions(measures, function);
    measure_lines(measures, function, segmenter);
    measure_branches_in(measures, function, shape->mapping.main_file_id);
    for (uint32_t i = 0; i < shape->nested_count; i++) measure_branches_in(measures, function, shape->nested_ids[i]);
    for (uint32_t i = 0; i < shape->mapping.decision_count; i++)
        measure_conditions(measures, function, &function->decisions[i]);
}

/* Which of a function's counts are not 0, as bits. With its shape, that mostly decides its measures. False if it
 * cannot, because of decisions or of counts whose sum could wrap, or if there are too many. */
static bool pattern_of(const pv_covered_function *function, uint64_t *pattern) {
    const pv_mapping *mapping = &function->shape->mapping;
    *pattern = 0;
    if (mapping->decision_count) return false;
    if (!function->values) return true;
    if ((uint64_t)mapping->counters_needed + mapping->evaluated_count > 64) return false;
    uint64_t all_bits = 0;
    for (uint32_t i = 0; i < mapping->counters_needed + mapping->evaluated_count; i++) {
        uint32_t counters = mapping->counters_needed;
        uint64_t value = function->values[i < counters ? i : counters + mapping->evaluation_order[i - counters]];
        *pattern = *pattern << 1 | (value != 0);
        all_bits |= value;
    }
    return all_bits <= UINT32_MAX;
}

/* A template's instantiations tend to cover the same code. */
typedef struct measured {
    const pv_shape *shape;
    uint64_t pattern;
    size_t function;
} measured;

enum { REMEMBERED = 1024 };

/* It cannot allocate, so its segmenter is large enough for any of its functions. */
typedef struct pv_measuring_lane {
    size_t from, to;
    pv_segmenter segmenter;
    measured recent[REMEMBERED];
} lane;

void pv_measurer_free(pv_measurer *measurer) {
    pv_context *ctx = measurer->coverage->ctx;
    if (!measurer->lanes) return;
    for (size_t i = 0; i < PV_MEASURING_LANES; i++) pv_segmenter_free(ctx, &measurer->lanes[i].segmenter);
    pv_release(ctx, measurer->lanes, PV_MEASURING_LANES * sizeof(lane));
    measurer->lanes = NULL;
}

bool pv_begin_measuring(pv_measurer *measurer) {
    pv_coverage *coverage = measurer->coverage;
    if (!measurer->lanes) {
        measurer->lanes = pv_resize(coverage->ctx, NULL, 0, PV_MEASURING_LANES * sizeof(lane));
        if (!measurer->lanes) return false;
        memset(measurer->lanes, 0, PV_MEASURING_LANES * sizeof(lane));
    }
    size_t done = coverage->measures.count;
    size_t count = coverage->functions.count;
    size_t share = ((count - done) / PV_MEASURING_LANES) + 1;
    if (!PV_RESERVE(coverage->ctx, &coverage->measures, coverage->functions.capacity - done)) return false;
    for (size_t i = 0; i < PV_MEASURING_LANES; i++) {
        lane *own = &measurer->lanes[i];
        own->from = done;
        own->to = (size_t)pv_min(done + share, count);
        size_t most_regions = 0;
        for (; done < own->to; done++)
            most_regions = (size_t)pv_max(most_regions, coverage->functions.items[done].shape->mapping.region_count);
        if (!pv_segmenter_reserve(coverage->ctx, &own->segmenter, most_regions)) return false;
    }
    coverage->measures.count = count;
    return true;
}

void pv_measure_lane(const pv_measurer *measurer, size_t index) {
    enum { AHEAD = 4 };
    const pv_covered_function *functions = measurer->coverage->functions.items;
    pv_function_measures *measures = measurer->coverage->measures.items;
    lane *own = &measurer->lanes[index];
    for (size_t i = own->from; i < own->to; i++) {
        measured next = {functions[i].shape, 0, i};
        if (i + AHEAD < own->to) __builtin_prefetch(functions[i + AHEAD].shape);
        bool has_pattern = pattern_of(&functions[i], &next.pattern);
        measured *alike = &own->recent[pv_hash_more((uintptr_t)next.shape, next.pattern) % REMEMBERED];
        if (has_pattern && alike->shape == next.shape && alike->pattern == next.pattern) {
            measures[i] = measures[alike->function];
            continue;
        }
        measure_function(&measures[i], &functions[i], &own->segmenter);
        if (has_pattern && !own->segmenter.lines_depend_on_equal_counts) *alike = next;
    }
}

static void measure_lanes(void *user, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) pv_measure_lane(user, i);
}

bool pv_measure_the_rest(pv_measurer *measurer) {
    enum { FEWEST_TO_SHARE = 256 };
    const pv_coverage *coverage = measurer->coverage;
    bool are_few = coverage->functions.count - coverage->measures.count < FEWEST_TO_SHARE;
    if (!pv_begin_measuring(measurer)) return false;
    pv_in_slices(coverage->ctx, PV_MEASURING_LANES, are_few ? PV_MEASURING_LANES : 1, measure_lanes, measurer);
    return true;
}
