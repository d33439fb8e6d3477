/* The changes that the mutator makes to one layer. */
#ifndef PROFVET_FUZZ_EDITS_H
#define PROFVET_FUZZ_EDITS_H

#include "mutator/layer.h"

typedef struct pvf_random {
    uint64_t state;
} pvf_random;

/* From 0 to `bound` - 1, or any number if `bound` is 0. */
uint64_t pvf_below(pvf_random *random, uint64_t bound);

/* The hashes of a name before and after an edit. Equal if no name changed. */
typedef struct pvf_renaming {
    uint64_t from, to;
} pvf_renaming;

/* Changes one number, name, line or run of fields. */
pvf_renaming pvf_edit(pvf_layer *layer, pvf_random *random);
/* Replaces every use of the old hash. */
void pvf_follow_renaming(pvf_layer *layer, pvf_renaming renaming);

#endif
