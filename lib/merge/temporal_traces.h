/* Merging temporal traces: all are kept until the reservoir is full, and then a uniform sample. */
#ifndef PV_MERGE_TEMPORAL_TRACES_H
#define PV_MERGE_TEMPORAL_TRACES_H

#include "model/instr.h"

typedef struct pv_reservoir {
    uint64_t size, max_length;
    uint64_t draws;     /* the sample depends on the inputs and their order alone */
    uint64_t cut_short; /* traces */
} pv_reservoir;

/* Cuts a profile's traces to length, gives a raw one its weight, and samples them down to the reservoir's size. */
void pv_fit_traces(pv_reservoir *reservoir, pv_instr *instr, uint64_t weight);
/* Both profiles' traces have been fitted. */
PV_MUST_USE bool pv_merge_traces(pv_reservoir *reservoir, pv_instr *sum, pv_instr *input);

#endif
