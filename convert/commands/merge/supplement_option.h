/* merge --supplement-instr-with-sample. */
#ifndef PROFVET_COMMANDS_MERGE_SUPPLEMENT_OPTION_H
#define PROFVET_COMMANDS_MERGE_SUPPLEMENT_OPTION_H

#include "input/path_list.h"
#include "job/job.h"

typedef struct supplement_request {
    const char *samples; /* NULL if not asked for */
    given_real zero_share, min_counters;
    uint64_t cold_threshold;
} supplement_request;

extern const option supplement_options[];

/* Complains and returns false unless there is one unweighted input, or nothing to supplement. */
bool can_supplement(const supplement_request *request, const path_list *inputs);
pv_status supplement(job *run, const supplement_request *request, pv_profile *profile);

#endif
