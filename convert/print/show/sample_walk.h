/* The functions of a sample profile, and the parts of each, in the order in which llvm-profdata shows them. */
#ifndef PROFVET_PRINT_SHOW_SAMPLE_WALK_H
#define PROFVET_PRINT_SHOW_SAMPLE_WALK_H

#include "print/bounded_output.h"
#include "util/profile_access.h"

typedef struct sample_walk {
    const pv_profile *profile;
    bool guids_are_text; /* LLVM takes the digits in a text profile for a name, and orders them so */
} sample_walk;

/* The name, or else the GUID in decimal, kept in `room`. */
pv_string spell_sampled_name(const sample_walk *walk, uint64_t name_hash, decimal *room);

typedef struct ranked_function {
    uint64_t total;
    size_t index;
} ranked_function;

/* All functions, by falling total and then by name or context. For the caller to free. */
ranked_function *rank_functions(const sample_walk *walk);

/* Entries are ordered by location and kind, call targets by falling count, and what is left equal by name. Callees are
 * ordered by location and name. */
typedef struct body_parts {
    pv_sample_entry *entries;
    pv_sample_body *callees;
    size_t entry_count, callee_count, line_count;
} body_parts;

body_parts parts_of(const sample_walk *walk, const pv_sample_body *body);
void free_parts(body_parts *parts);

/* The entries from `first` that have this kind and location end at the index that is returned. */
size_t end_of_run(const body_parts *parts, size_t first, pv_entry_kind kind, pv_sample_location location);

void show_samples_as_json(printer *out, const sample_walk *walk, const ranked_function *ranked);

#endif
