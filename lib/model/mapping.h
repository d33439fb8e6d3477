/* A coverage mapping ties ranges of source text to a profile's counters. The model is free of versions, and the reader
 * has checked it: every index is in range, and nothing has a cycle. */
#ifndef PV_MODEL_MAPPING_H
#define PV_MODEL_MAPPING_H

#include "core/base.h"

/* The source files of one translation unit. */
typedef struct pv_file_table {
    const pv_string *paths; /* joined to the compilation directory, where the table has one */
    uint32_t count;
} pv_file_table;

/* Where a count comes from: a kind in the low two bits, and above them the index of a counter or an expression. */
typedef uint32_t pv_counter;

typedef enum pv_counter_kind {
    PV_COUNTER_ZERO,
    PV_COUNTER_PROFILE,
    PV_COUNTER_DIFFERENCE,
    PV_COUNTER_SUM
} pv_counter_kind;

static inline pv_counter_kind pv_counter_kind_of(pv_counter counter) { return (pv_counter_kind)(counter & 3); }
static inline uint32_t pv_counter_index(pv_counter counter) { return counter >> 2; }
static inline bool pv_is_expression(pv_counter counter) { return pv_counter_kind_of(counter) >= PV_COUNTER_DIFFERENCE; }

typedef struct pv_expression {
    pv_counter first, second;
    pv_counter_kind kind; /* as every reference to it says; PV_COUNTER_ZERO if no region depends on it */
} pv_expression;

#define PV_FILE_ID_BITS 29
#define PV_LAST_FILE_ID ((UINT32_C(1) << PV_FILE_ID_BITS) - 1)

/* Regions take most of a coverage's memory. */
typedef struct pv_region {
    pv_source_range range;
    pv_counter counter; /* a branch's true arm. An expansion has that of the first region that it expands */
    union {
        pv_counter false_counter; /* of a branch or a condition */
        uint32_t expanded_id;     /* of an expansion; 0 for any other kind */
    };
    unsigned file_id : PV_FILE_ID_BITS;
    unsigned kind : 3; /* a pv_region_kind */
} pv_region;

/* These two are for a region of any kind. */
static inline pv_counter pv_false_counter_of(const pv_region *region) {
    return region->kind == PV_REGION_EXPANSION ? PV_COUNTER_ZERO : region->false_counter;
}

static inline uint32_t pv_expanded_id_of(const pv_region *region) {
    return region->kind == PV_REGION_EXPANSION ? region->expanded_id : 0;
}

#define PV_NOT_EXPANDED UINT32_MAX

/* A function's own text has a file ID, and so has each macro use in it. */
typedef struct pv_mapped_file {
    uint32_t path; /* an index into the file table */
    uint32_t first_region, region_count;
    uint32_t expanded_by; /* the index of the one region that expands it, or PV_NOT_EXPANDED */
} pv_mapped_file;

#define PV_DECISION_ENDS UINT32_MAX

/* A test vector is a path through a decision's conditions. Its number is the sum of the offsets on that path. */
typedef struct pv_condition {
    uint32_t region;    /* an index */
    uint32_t next[2];   /* by this condition's value: the next one's ID, or PV_DECISION_ENDS */
    uint32_t offset[2]; /* likewise */
} pv_condition;

typedef struct pv_decision {
    uint32_t region; /* an index */
    uint32_t bitmap_index;
    uint32_t vector_count; /* below 2^31 */
    uint32_t condition_count;
    const pv_condition *conditions; /* by ID. Every path starts at ID 0, and each condition is on some path */
} pv_decision;

/* One function's mapping. It has at least one file ID and one region. */
typedef struct pv_mapping {
    const pv_mapped_file *files; /* by file ID */
    uint32_t file_count;
    uint32_t main_file_id; /* the lowest that nothing expands */

    const pv_region *regions; /* of all kinds, in stored order, and so by file ID */
    uint32_t region_count;

    const pv_expression *expressions;
    const uint32_t *evaluation_order; /* the expressions that regions depend on, each after its operands */
    uint32_t expression_count, evaluated_count;
    uint32_t counters_needed; /* one more than the highest profile counter that a region depends on */

    const pv_decision *decisions; /* in the order of their last conditions */
    uint32_t decision_count;
} pv_mapping;

/* Whether it is a single region that never counts. */
static inline bool pv_mapping_is_one_zero_region(const pv_mapping *mapping) {
    return mapping->region_count == 1 && mapping->regions[0].counter == PV_COUNTER_ZERO;
}

#endif
