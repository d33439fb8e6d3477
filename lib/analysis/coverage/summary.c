#include "analysis/coverage/summary.h"

#include "analysis/coverage/segments.h"
#include "core/map.h"
#include "core/parallel.h"
#include "core/sort.h"

/* ---- Functions ---- */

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

enum { MOST_SLICES = 16, LEAST_SLICE_SIZE = 512 };

/* A slice cannot allocate, so each gets a segmenter that is large enough for any of its functions. */
typedef struct measuring {
    const pv_coverage *coverage;
    size_t slice_size;
    pv_segmenter segmenters[MOST_SLICES];
} measuring;

/* Which of a function's counts are not 0, as bits. With its shape, that decides its measures. False if it does not,
 * because of decisions or of counts whose sum could wrap, or if there are too many. */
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
    const pv_function_measures *measures;
} measured;

static void measure_slice(void *user, size_t from, size_t to) {
    enum { REMEMBERED = 1024, AHEAD = 4 };
    const measuring *all = user;
    const pv_covered_function *functions = all->coverage->functions.items;
    pv_segmenter segmenter = all->segmenters[from / all->slice_size]; /* neighbours would fight over a cache line */
    measured recent[REMEMBERED] = {0};
    for (size_t i = from; i < to; i++) {
        pv_function_measures *measures = &all->coverage->measures[i];
        measured own = {functions[i].shape, 0, measures};
        if (i + AHEAD < to) __builtin_prefetch(functions[i + AHEAD].shape);
        bool has_pattern = pattern_of(&functions[i], &own.pattern);
        measured *alike = &recent[pv_hash_more((uintptr_t)own.shape, own.pattern) % REMEMBERED];
        if (has_pattern && alike->shape == own.shape && alike->pattern == own.pattern) *measures = *alike->measures;
        else measure_function(measures, &functions[i], &segmenter);
        if (has_pattern) *alike = own;
    }
}

static bool measure_functions(pv_coverage *coverage) {
    size_t count = coverage->functions.count;
    measuring all = {.coverage = coverage, .slice_size = (size_t)pv_max((count / MOST_SLICES) + 1, LEAST_SLICE_SIZE)};
    size_t most_regions[MOST_SLICES] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t *most = &most_regions[i / all.slice_size];
        *most = (size_t)pv_max(*most, coverage->functions.items[i].shape->mapping.region_count);
    }
    coverage->measures = pv_arena_alloc(&coverage->arena, count, sizeof *coverage->measures);
    bool ok = coverage->measures != NULL;
    for (size_t i = 0; ok && i < MOST_SLICES; i++)
        ok = pv_segmenter_reserve(coverage->ctx, &all.segmenters[i], most_regions[i]);
    if (ok) pv_in_slices(coverage->ctx, count, all.slice_size, measure_slice, &all);
    for (size_t i = 0; i < MOST_SLICES; i++) pv_segmenter_free(coverage->ctx, &all.segmenters[i]);
    return ok;
}

static pv_measure widened(pv_small_measure measure) { return (pv_measure){measure.total, measure.covered}; }

pv_coverage_summary pv_function_summary(const pv_coverage *coverage, const pv_covered_function *function) {
    const pv_function_measures *measures = &coverage->measures[function - coverage->functions.items];
    pv_measure itself = {1, pv_function_count(function) != 0};
    return (pv_coverage_summary){
        .lines = widened(measures->lines),
        .functions = itself,
        .instantiations = itself,
        .regions = widened(measures->regions),
        .branches = widened(measures->branches),
        .conditions = widened(measures->conditions),
    };
}

/* ---- Files ---- */

static void add_measure(pv_measure *sum, pv_measure part) {
    sum->total += part.total;
    sum->covered += part.covered;
}

void pv_coverage_summary_add(pv_coverage_summary *sum, const pv_coverage_summary *part) {
    add_measure(&sum->lines, part->lines);
    add_measure(&sum->functions, part->functions);
    add_measure(&sum->instantiations, part->instantiations);
    add_measure(&sum->regions, part->regions);
    add_measure(&sum->branches, part->branches);
    add_measure(&sum->conditions, part->conditions);
}

static void keep_best(pv_measure *best, pv_small_measure other) {
    *best = (pv_measure){pv_max(best->total, other.total), pv_max(best->covered, other.covered)};
}

/* Adds the functions that start where the first one does. Returns how many there are. */
static size_t add_group(const pv_coverage *coverage, const pv_keyed *by_start, size_t count, pv_function_group *group,
                        pv_coverage_summary *sum) {
    pv_coverage_summary best = {0};
    size_t members = 0;
    *group = (pv_function_group){.first_function = by_start->index};
    for (; members < count && by_start[members].key == by_start->key; members++) {
        const pv_covered_function *function = &coverage->functions.items[by_start[members].index];
        const pv_function_measures *measures = &coverage->measures[by_start[members].index];
        group->count += pv_function_count(function);
        add_measure(&best.instantiations, (pv_measure){1, pv_function_count(function) != 0});
        keep_best(&best.lines, measures->lines);
        keep_best(&best.regions, measures->regions);
        keep_best(&best.branches, measures->branches);
        keep_best(&best.conditions, measures->conditions);
    }
    best.functions = (pv_measure){1, group->count != 0};
    group->lines = best.lines;
    group->branches = best.branches;
    pv_coverage_summary_add(sum, &best);
    return members;
}

/* `by_start` has room for every function. */
static bool summarise_file(pv_coverage *coverage, pv_source_file *file, pv_keyed *by_start) {
    size_t count = 0;
    for (size_t i = 0; i < file->file_ids.count; i++) {
        pv_function_part part = file->file_ids.items[i];
        const pv_covered_function *function = pv_defined_function(coverage, part);
        pv_prefetch_functions_of(coverage, file, i);
        if (function) by_start[count++] = (pv_keyed){pv_start_of(pv_start_region(function->shape)), part.function};
    }
    pv_function_group *groups = pv_arena_alloc(&coverage->arena, count, sizeof *groups);
    if (!groups || !pv_sort_keyed(coverage->ctx, by_start, count)) return false;
    file->groups = groups;
    for (size_t done = 0; done < count;)
        done += add_group(coverage, by_start + done, count - done, groups++, &file->summary);
    return true;
}

bool pv_summarise_coverage(pv_coverage *coverage) {
    pv_arena scratch = pv_arena_exact(coverage->ctx);
    pv_keyed *by_start = pv_arena_alloc(&scratch, coverage->functions.count, sizeof *by_start);
    bool ok = by_start && measure_functions(coverage);
    for (size_t i = 0; ok && i < coverage->files.count; i++)
        ok = summarise_file(coverage, coverage->files.items[i], by_start);
    pv_arena_free(&scratch);
    return ok;
}
