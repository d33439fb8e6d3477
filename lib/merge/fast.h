/* Adds a raw or indexed input to a merge without building its profile. The result and the findings are those of
 * reading it and then adding it; whatever would make that hard to promise is left to that plain way. */
#ifndef PV_MERGE_FAST_H
#define PV_MERGE_FAST_H

#include "formats/instr_shared/merge_stage.h"
#include "formats/raw/layout_cache.h"
#include "merge/instr.h"

typedef struct pv_fast_merger {
    pv_stage stage;
    pv_layout_cache layouts;
    pv_instr spare; /* keeps its arena and its array of records from input to input */
} pv_fast_merger;

void pv_fast_merger_init(pv_fast_merger *fast, pv_context *ctx);
void pv_fast_merger_free(pv_fast_merger *fast);

typedef struct pv_fast_input {
    pv_string bytes;
    const pv_read_options *options;
    uint64_t weight;
    const char *source; /* outlives the merger */
} pv_fast_input;

/* False after a failure that leaves the merger fit only to be freed. If it sets no `added`, it has reported nothing. */
PV_MUST_USE bool pv_add_fast(pv_fast_merger *fast, pv_instr_merger *merger, const pv_fast_input *input,
                             pv_input_outline *outline);

#endif
