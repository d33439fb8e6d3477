/* Lines up the lines and the inlined callees of two sampled bodies. */
#ifndef PV_ANALYSIS_PAIR_PARTS_H
#define PV_ANALYSIS_PAIR_PARTS_H

#include "analysis/counts.h"

/* A part that only one body has is NULL for the other. `on_callees` returns false after a reported failure. */
typedef struct pv_part_visitor {
    pv_context *ctx;
    const pv_profile *profile[2]; /* of the base body, and of the current one */
    void (*on_lines)(void *user, const uint64_t *base_count, const uint64_t *new_count);
    bool (*on_callees)(void *user, const pv_sample_body *base, const pv_sample_body *current);
    void *user;
} pv_part_visitor;

/* Goes one level down. Lines pair by location, and callees by location and name. False after a reported failure. */
PV_MUST_USE bool pv_pair_parts(const pv_part_visitor *visitor, const pv_sample_body *base,
                               const pv_sample_body *current);

#endif
