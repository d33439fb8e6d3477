/* Functions with their mappings and counts, and the source files that they lie in. Lines, segments and branches are
 * worked out from these when they are needed, one file at a time. */
#ifndef PV_ANALYSIS_COVERAGE_COVERAGE_H
#define PV_ANALYSIS_COVERAGE_COVERAGE_H

#include "core/arena.h"
#include "core/vec.h"
#include "model/mapping.h"

/* One of a function's file IDs, or one of its decisions. */
typedef struct pv_function_part {
    uint32_t function, index;
} pv_function_part;

/* The functions that start at one place, such as a template's instantiations. */
typedef struct pv_function_group {
    uint32_t first_function;
    uint64_t count;
    pv_measure lines, branches;
} pv_function_group;

typedef struct pv_source_file {
    pv_string path, recorded_path;
    PV_VEC(pv_function_part) file_ids, decisions; /* that lie in it, in the order of the functions */
    uint64_t lines_spanned;                       /* by all regions with a count, overlaps included */
    uint32_t last_line;

    /* Set by finishing. */
    size_t index;
    const pv_function_group *groups; /* summary.functions.total of them, in source order */
    pv_coverage_summary summary;
} pv_source_file;

/* A mapping with its paths resolved. Functions share one if they have the same files and regions, as instantiations
 * mostly do. The mapping's indexes of paths are those of the first. */
typedef struct pv_shape {
    pv_mapping mapping;
    pv_source_file *const *files; /* by file ID */
    uint64_t files_hash;
    /* The file IDs that the main one expands, directly or not. Each comes after those that it expands. */
    const uint32_t *nested_ids;
    uint32_t nested_count;
    uint32_t first_region; /* which has the function's count */
    uint32_t start_region; /* the first in the main file ID */
} pv_shape;

static inline bool pv_lies_in_files(const pv_shape *shape, pv_source_file *const *files, uint32_t count) {
    return shape->mapping.file_count == count &&
           memcmp((const void *)shape->files, (const void *)files, count * sizeof *files) == 0;
}

typedef struct pv_small_measure {
    uint32_t total, covered;
} pv_small_measure;

typedef struct pv_function_measures {
    pv_small_measure lines, regions, branches, conditions;
} pv_function_measures;

typedef struct pv_covered_function {
    pv_string name;
    const pv_shape *shape;
    const uint64_t *values; /* of the counters, then of the expressions; NULL if all are 0 */
    const pv_coverage_decision *decisions;
    bool has_negative_count;
} pv_covered_function;

struct pv_coverage {
    pv_context *ctx;
    pv_arena arena;
    struct pv_coverage_loader *loader; /* owns the text of the names */
    pv_status failure;                 /* after which it can only be freed */
    bool finished;
    uint64_t input_size; /* of the profile and the binaries; bounds the size of a report */

    PV_VEC(pv_covered_function) functions;
    PV_VEC(pv_function_measures) measures; /* for each of them, once it is finished */
    PV_VEC(pv_source_file *) files;        /* finishing sorts them, and drops those that no function lies in */
    PV_VEC(pv_coverage_omission) omissions;
    pv_coverage_tally tally;
};

static inline uint64_t pv_count_of(const pv_covered_function *function, pv_counter counter) {
    if (!function->values || counter == PV_COUNTER_ZERO) return 0;
    size_t first = pv_is_expression(counter) ? function->shape->mapping.counters_needed : 0;
    return function->values[first + pv_counter_index(counter)];
}

/* Whether a subtraction has wrapped. No run counts to 2^63. */
static inline bool pv_is_negative(const pv_covered_function *function, pv_counter counter) {
    return pv_is_expression(counter) && pv_count_of(function, counter) > INT64_MAX;
}

static inline const pv_region *pv_region_of(const pv_covered_function *function, size_t index) {
    return &function->shape->mapping.regions[index];
}

static inline uint64_t pv_function_count(const pv_covered_function *function) {
    return pv_count_of(function, pv_region_of(function, function->shape->first_region)->counter);
}

/* The region at which the function starts in its main file ID. */
static inline const pv_region *pv_start_region(const pv_shape *shape) {
    return &shape->mapping.regions[shape->start_region];
}

/* The function that a file ID belongs to, if that is the function's file ID 0; else NULL. Listings of a file's
 * functions go by this, and summaries by the main file ID. */
static inline const pv_covered_function *pv_listed_function(const pv_coverage *coverage, pv_function_part file_id) {
    return file_id.index == 0 ? &coverage->functions.items[file_id.function] : NULL;
}

/* Likewise, if it is the main file ID. */
static inline const pv_covered_function *pv_defined_function(const pv_coverage *coverage, pv_function_part file_id) {
    const pv_covered_function *function = &coverage->functions.items[file_id.function];
    return file_id.index == function->shape->mapping.main_file_id ? function : NULL;
}

/* For a walk through a file's IDs that stands at `index`. Their functions lie all over memory. */
PV_PREFETCHER pv_prefetch_functions_of(const pv_coverage *coverage, const pv_source_file *file, size_t index) {
    enum { FAR = 16, NEAR = 8, NEXT = 3 };
    if (index + FAR >= file->file_ids.count) return;
    const pv_function_part *parts = file->file_ids.items + index;
    const pv_covered_function *functions = coverage->functions.items;
    __builtin_prefetch((const void *)&functions[parts[FAR].function].shape);
    __builtin_prefetch(functions[parts[NEAR].function].shape);
    __builtin_prefetch(functions[parts[NEAR].function].values);
    const pv_mapping *mapping = &functions[parts[NEXT].function].shape->mapping;
    __builtin_prefetch(&mapping->files[parts[NEXT].index]);
    __builtin_prefetch(mapping->regions);
}

typedef struct pv_regions {
    const pv_region *first, *end;
} pv_regions;

static inline pv_regions pv_all_regions(const pv_mapping *mapping) {
    return (pv_regions){mapping->regions, mapping->regions + mapping->region_count};
}

static inline pv_regions pv_regions_in(const pv_mapping *mapping, uint32_t file_id) {
    const pv_region *first = mapping->regions + mapping->files[file_id].first_region;
    return (pv_regions){first, first + mapping->files[file_id].region_count};
}

/* Whether it gives a count to a range of text, as branches and decisions do not. */
static inline bool pv_covers_text(const pv_region *region) { return region->kind < PV_REGION_BRANCH; }

static inline bool pv_is_branch(const pv_region *region) {
    return region->kind == PV_REGION_BRANCH || region->kind == PV_REGION_CONDITION;
}

/* An arm is folded if the compiler knew that it is never taken. */
static inline bool pv_is_unfolded_branch(const pv_region *region) {
    return pv_is_branch(region) && (region->counter != PV_COUNTER_ZERO || region->false_counter != PV_COUNTER_ZERO);
}

/* A line and a column as one number, so that places compare as numbers do. */
static inline uint64_t pv_start_of(const pv_region *region) {
    return (uint64_t)region->range.start_line << 32 | region->range.start_column;
}

static inline uint64_t pv_end_of(const pv_region *region) {
    return (uint64_t)region->range.end_line << 32 | region->range.end_column;
}

static inline uint32_t pv_line_at(uint64_t place) { return (uint32_t)(place >> 32); }

#endif
