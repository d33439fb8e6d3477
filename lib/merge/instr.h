/* Adds instrumentation profiles up, in the order given. */
#ifndef PV_MERGE_INSTR_H
#define PV_MERGE_INSTR_H

#include "formats/instr_shared/merge_stage.h"
#include "merge/temporal_traces.h"

/* How often something happened, and the first case, so that thousands make one finding. */
typedef struct pv_tally {
    uint64_t count;
    pv_string function;
    char first[1280];
    const char *outcome; /* of the first case */
} pv_tally;

typedef struct pv_instr_merger {
    pv_instr sum;
    PV_VEC(const char *) sources;
    const char *kind_source; /* the input that settled the kind; NULL until one has */
    uint64_t ceiling;        /* no counter of the sum is larger, marks aside */
    bool has_marks;
    pv_reservoir reservoir;
    pv_tally conflicts, overflows, shared_mains;
} pv_instr_merger;

void pv_instr_merger_init(pv_instr_merger *merger, pv_context *ctx, const pv_merge_options *options);
void pv_instr_merger_free(pv_instr_merger *merger);

/* May take over the input's storage, leaving it empty. `source` must outlive the merger. */
PV_MUST_USE bool pv_instr_merger_add(pv_instr_merger *merger, pv_instr *input, uint64_t weight, const char *source);
/* The same for an input that was read on a stage, with `total` as the sum of all its counters. */
PV_MUST_USE bool pv_instr_merger_add_staged(pv_instr_merger *merger, pv_instr *input, pv_stage *stage, uint64_t total,
                                            uint64_t weight, const char *source);
/* Reports what was tallied, and moves the sum to `result`. */
void pv_instr_merger_finish(pv_instr_merger *merger, pv_instr *result);

#endif
