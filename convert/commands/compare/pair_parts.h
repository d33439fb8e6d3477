/* Lines up the lines and the inlined callees of two sampled bodies. */
#ifndef PROFVET_COMMANDS_COMPARE_PAIR_PARTS_H
#define PROFVET_COMMANDS_COMPARE_PAIR_PARTS_H

#include "commands/compare/sides.h"
#include "util/counts.h"

/* A part that only one body has is NULL for the other. */
typedef struct part_visitor {
    const pv_profile *profile[SIDES];
    void (*on_lines)(void *user, const uint64_t *base_count, const uint64_t *new_count);
    void (*on_callees)(void *user, const pv_sample_body *base, const pv_sample_body *current);
    void *user;
} part_visitor;

/* Goes one level down. Lines pair by location, and callees by location and name. */
void pair_parts(const part_visitor *visitor, const pv_sample_body *base, const pv_sample_body *current);

#endif
