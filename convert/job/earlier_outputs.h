/* Notices an earlier merge's output among the inputs of a sum. */
#ifndef PROFVET_JOB_EARLIER_OUTPUTS_H
#define PROFVET_JOB_EARLIER_OUTPUTS_H

#include "job/read_ahead.h"

/* Zeroed, it is empty. */
typedef struct summed_inputs {
    LIST(pv_summed_input) described;
    LIST(size_t) numbers;
} summed_inputs;

void note_summed_input(summed_inputs *summed, const taken_input *taken, pv_format format, uint64_t total_count);

typedef void (*earlier_output_fn)(void *user, size_t number, const pv_summed_input *input, const pv_finding *finding);
/* Calls `found` for each, in order. The job must have no findings. */
void find_earlier_outputs(job *run, const summed_inputs *summed, earlier_output_fn found, void *user);
void free_summed_inputs(summed_inputs *summed);

#endif
