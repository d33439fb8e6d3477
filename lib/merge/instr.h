/* Adds instrumentation profiles up, in the order given. */
#ifndef PV_MERGE_INSTR_H
#define PV_MERGE_INSTR_H

#include "merge/temporal_traces.h"
#include "merge/whole_runs.h"

/* How often something happened, and the first case, so that thousands make one finding. */
typedef struct pv_tally {
    uint64_t count;
    pv_string function;
    char first[1280];
    const char *outcome; /* of the first case */
} pv_tally;

typedef struct pv_instr_merger {
    pv_instr sum;
    pv_whole_runs whole; /* counts that are not in the sum's records yet */
    PV_VEC(const char *) sources;
    PV_VEC(uint32_t) source_of; /* for each record of the sum, the input that brought it */
    const char *kind_source;    /* the input that settled the kind; NULL until one has */
    uint64_t ceiling;           /* no counter or value count of the sum is larger, marks aside */
    bool has_ceiling;           /* only whole files need it, so it is worked out when the first comes */
    pv_reservoir reservoir;
    pv_tally conflicts, overflows, shared_mains;
} pv_instr_merger;

void pv_instr_merger_init(pv_instr_merger *merger, pv_context *ctx, const pv_merge_options *options);
void pv_instr_merger_free(pv_instr_merger *merger);

/* May take over the input's storage, leaving it empty. `source` must outlive the merger. */
PV_MUST_USE bool pv_instr_merger_add(pv_instr_merger *merger, pv_instr *input, uint64_t weight, const char *source);
/* The two steps for a whole raw file. The first makes such of its records as cannot be added by sections, and leaves
 * the sum as it is. The second is for a file that is still whole after that. */
PV_MUST_USE bool pv_instr_merger_match_runs(pv_instr_merger *merger, pv_raw_file *raw, uint64_t weight);
PV_MUST_USE bool pv_instr_merger_add_runs(pv_instr_merger *merger, pv_raw_file *raw, uint64_t weight,
                                          const char *source);
/* Whether the counts of an input with these flags can be added. */
bool pv_instr_merger_mixes_with(const pv_instr_merger *merger, uint64_t flags);
/* Reports what was tallied, and moves the sum to `result`, whose names may still lie in the cache. */
void pv_instr_merger_finish(pv_instr_merger *merger, pv_instr *result);

#endif
