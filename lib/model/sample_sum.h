/* Puts bodies in order, and adds up those of one function. Any number of parts cost one sort, in any order. */
#ifndef PV_MODEL_SAMPLE_SUM_H
#define PV_MODEL_SAMPLE_SUM_H

#include "model/sample.h"

static inline int pv_entry_order(const pv_entry *a, const pv_entry *b) {
    if (a->location != b->location) return pv_order(a->location, b->location);
    return a->kind != b->kind ? pv_order(a->kind, b->kind) : pv_order(a->name, b->name);
}

static inline int pv_callee_order(const pv_body *a, const pv_body *b) {
    return a->location != b->location ? pv_order(a->location, b->location) : pv_order(a->name, b->name);
}

typedef struct pv_part {
    const pv_body *body;
    size_t turn; /* keeps equal parts in the order in which they came */
} pv_part;

/* Zeroed but for `arena`, it is ready. */
typedef struct pv_adder {
    pv_arena *arena; /* for the sums */
    pv_parse *ps;    /* pays for the sorting, while an input is read; else NULL */
    pv_place place;
    bool first_wins;      /* the first part gives the attributes and the checksum */
    bool skips_conflicts; /* with that, a part with another checksum adds nothing, as in a merge */
    PV_VEC(pv_part) parts;
    PV_VEC(pv_entry) spare; /* for merging */

    /* What it has met. These are never cleared. */
    bool repeats, overflow, checksums_differ;
    uint64_t conflicts;      /* parts with another checksum than the first, if that wins */
    uint32_t first_conflict; /* its name */
} pv_adder;

/* Takes on a part's checksum unless `*checksum` is another. Old dialects give inlined callees none. */
static inline bool pv_checksum_joins(uint64_t *checksum, const pv_body *part) {
    if (*checksum == 0) *checksum = part->checksum;
    return part->checksum == 0 || part->checksum == *checksum;
}

void pv_adder_free(pv_adder *adder);

/* Refuses more entries or callees than a body can count. */
PV_MUST_USE bool pv_fits_body(pv_context *ctx, uint64_t count);

/* Sorts in place and adds up equal entries, which lowers `*count`. */
PV_MUST_USE bool pv_tidy_entries(pv_adder *adder, pv_entry *entries, uint32_t *count);
/* Sorts in place. Sets `*repeated` if two callees are equal, which only a sum mends. */
PV_MUST_USE bool pv_sort_callees(pv_adder *adder, pv_body *callees, size_t count, bool *repeated);

/* A part stays as it is, and need not be in order. */
PV_MUST_USE bool pv_add_part(pv_adder *adder, const pv_body *part);
/* Uses up the parts, of which there is at least one. The sum shares no memory with them, and may replace one. */
PV_MUST_USE bool pv_sum_parts(pv_adder *adder, pv_body *sum);

/* Takes a function without callers. Its body lasts as the caller of pv_sum_contexts chose. */
typedef bool (*pv_function_fn)(void *user, const pv_sample_function *function);

/* Adds up the contexts that end in the same function, and gives each sum to `take`. Unless `keep` is set, the
 * adder's arena is emptied after each. */
PV_MUST_USE bool pv_sum_contexts(const pv_sample *sample, pv_adder *adder, bool keep, pv_function_fn take, void *user);

/* Keeps the low `bits` bits of each discriminator, which must be fewer than 32. Lines that meet add up. */
PV_MUST_USE bool pv_mask_body(pv_adder *adder, pv_body *body, unsigned bits);
/* The same for every function, if the profile is flow-sensitive. */
PV_MUST_USE bool pv_mask_discriminators(pv_sample *sample, unsigned bits);

#endif
