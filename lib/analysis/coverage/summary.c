#include "analysis/coverage/summary.h"

#include "core/sort.h"

static pv_measure widened(pv_small_measure measure) { return (pv_measure){measure.total, measure.covered}; }

pv_coverage_summary pv_function_summary(const pv_coverage *coverage, const pv_covered_function *function) {
    const pv_function_measures *measures = &coverage->measures.items[function - coverage->functions.items];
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
        const pv_function_measures *measures = &coverage->measures.items[by_start[members].index];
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
    bool ok = by_start != NULL;
    for (size_t i = 0; ok && i < coverage->files.count; i++)
        ok = summarise_file(coverage, coverage->files.items[i], by_start);
    pv_arena_free(&scratch);
    return ok;
}
