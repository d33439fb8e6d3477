/* What the generator's families share. Counts and samples are drafted as text, which is read, given what text cannot
 * say, and written in the target's format. */
#ifndef PVG_DRAFT_H
#define PVG_DRAFT_H

#include "generator.h"
#include "os/streams.h"

#include <inttypes.h>
#include <stdio.h>

#define PVG_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct pvg_draft {
    pv_context *context;
    const pvg_target *target;
    uint64_t random;
    pvg_profile *result;
    FILE *output; /* becomes the result's data */
} pvg_draft;

uint64_t pvg_bits(pvg_draft *draft);
/* From `least` to `most`, both included. */
unsigned pvg_between(pvg_draft *draft, unsigned least, unsigned most);
bool pvg_one_in(pvg_draft *draft, unsigned odds);
/* Often 0 or small, and always below 2^bits. */
uint64_t pvg_count(pvg_draft *draft, unsigned bits);

enum { PVG_LONGEST_NAME = 400 };

/* Names differ if their numbers do. Some are long, or hold spaces, colons, markup or UTF-8. */
void pvg_name(pvg_draft *draft, unsigned number, char name[PVG_LONGEST_NAME]);

pv_status pvg_read(const pvg_draft *draft, const text_builder *text, pv_profile **profile);
/* Appends to the output, with the result's options. */
pv_status pvg_write(const pvg_draft *draft, const pv_profile *profile);
/* Makes the drafted text the output, as an editor might have saved it. */
void pvg_save_text(pvg_draft *draft, const text_builder *text);

pv_status pvg_generate_instr(pvg_draft *draft);
pv_status pvg_generate_sample(pvg_draft *draft);
pv_status pvg_generate_memory(pvg_draft *draft);
pv_status pvg_generate_raw_memory(pvg_draft *draft);

#endif
