/* What a writer's target can hold. The writer fills in a capacity, pv_plan_begin reports all that will not fit, and
 * the accessors then give each record as the target sees it. */
#ifndef PV_FORMATS_INSTR_SHARED_WRITE_PLAN_H
#define PV_FORMATS_INSTR_SHARED_WRITE_PLAN_H

#include "core/sort.h"
#include "model/instr.h"

typedef struct pv_capacity {
    char name[48]; /* "indexed v7" */
    uint64_t flags;
    unsigned value_kinds;
    uint32_t site_values;
    bool bitmaps;
    pv_bitmap_encoding bitmap_encoding; /* PV_BITMAP_UNKNOWN takes both */
    bool uniform_counts, uniform_bits;
    bool binary_ids;
    bool vtable_names;
} pv_capacity;

/* What a profile has, as numbers of records. */
typedef struct pv_census {
    uint64_t with_sites[PV_VALUE_KINDS];
    uint64_t with_bitmaps[PV_BITMAP_SINCE_19 + 1];
    uint64_t with_uniform_counts, with_uniform_bits;
    uint64_t marked_warm;
    uint32_t largest_site;
} pv_census;

pv_census pv_take_census(const pv_instr *instr);

typedef struct pv_plan {
    const pv_instr *instr;
    const pv_write_options *options;
    pv_capacity holds;
    uint64_t flags; /* those to write */
    pv_arena scratch;
    const pv_value **ranked; /* room for the largest site, in each lane */
    uint32_t largest_site;
    const bool *defined; /* by name id: whether a record has that name */
    size_t defined_count;
} pv_plan;

/* False after a failure. Losses only set the context's status: a writer adds its own, and then asks pv_plan_stands. */
PV_MUST_USE bool pv_plan_begin(pv_plan *plan, const pv_instr *instr, const pv_write_options *options,
                               pv_capacity holds);
static inline bool pv_plan_stands(const pv_plan *plan) { return plan->instr->ctx->status == PV_OK; }
void pv_plan_end(pv_plan *plan);

/* A copy for one lane of pv_put_in_slices, over at most as many items as there are records. */
static inline pv_plan pv_plan_for_lane(const pv_plan *plan, size_t lane) {
    pv_plan copy = *plan;
    copy.ranked += lane * plan->largest_site;
    return copy;
}

/* Releases before 16 know one mark only: every counter 2^64-1. */
static inline bool pv_plan_has_one_mark(const pv_plan *plan) {
    return plan->options->llvm_release && plan->options->llvm_release < 16;
}

static inline bool pv_plan_rewrites_marks(const pv_plan *plan, const pv_record *record) {
    return PV_UNLIKELY(pv_is_marked(record)) && pv_plan_has_one_mark(plan);
}

static inline uint64_t pv_plan_counter(const pv_plan *plan, const pv_record *record, uint32_t index) {
    return pv_plan_rewrites_marks(plan, record) ? PV_MARK_HOT : record->counters[index];
}

static inline uint32_t pv_plan_sites(const pv_plan *plan, const pv_record *record, pv_value_kind kind) {
    return kind < plan->holds.value_kinds ? pv_extras_of(record)->site_count[kind] : 0;
}

static inline uint32_t pv_plan_values(const pv_plan *plan, const pv_site *site) {
    return (uint32_t)pv_min(site->count, plan->holds.site_values);
}

static inline unsigned pv_plan_kinds(const pv_plan *plan, const pv_record *record) {
    unsigned kinds = 0;
    for (pv_value_kind kind = 0; record->extras && kind < PV_VALUE_KINDS; kind++)
        kinds += pv_plan_sites(plan, record, kind) > 0;
    return kinds;
}

static inline bool pv_holds_bitmaps(const pv_capacity *holds, pv_bitmap_encoding encoding) {
    return holds->bitmaps && (!holds->bitmap_encoding || !encoding || holds->bitmap_encoding == encoding);
}

static inline uint32_t pv_plan_bitmap_size(const pv_plan *plan, const pv_record *record) {
    const pv_extras *extras = record->extras;
    return extras && pv_holds_bitmaps(&plan->holds, extras->bitmap_encoding) ? extras->bitmap_size : 0;
}

/* The site's values by falling count, valid until the next call. */
const pv_value *const *pv_plan_rank(pv_plan *plan, const pv_site *site);

/* Record indexes, with those of one name by rising hash, in the plan's arena. NULL after a reported failure. */
PV_MUST_USE pv_keyed *pv_plan_records_by_hash(pv_plan *plan);

/* The records by name and then hash, as an array in the plan's arena. NULL after a reported failure. */
typedef struct pv_named_record {
    pv_string name;
    const pv_record *record;
} pv_named_record;
PV_MUST_USE pv_named_record *pv_plan_records_by_name(pv_plan *plan);

const char *pv_value_kind_name(pv_value_kind kind);

#endif
