/* One profile from a path that may be a directory, an archive or a list, which stands for the sum of its files. */
#ifndef PROFVET_JOB_LOAD_SUM_H
#define PROFVET_JOB_LOAD_SUM_H

#include "input/path_list.h"
#include "job/job.h"

typedef struct loaded_sum {
    int exit_code;
    pv_profile *profile; /* for the caller to free; NULL after a failure */
} loaded_sum;

/* Prints findings, but with `quiet` only those of a failure. A lone file stays as it was read, with its stored summary
 * and all its traces. */
loaded_sum load_sum_of(job *run, const path_list *inputs, bool quiet);
/* The same after gather_paths. */
loaded_sum load_named_sum(job *run, const path_options *named, bool quiet);
/* The same for one path, with the job's filter. Returns the exit code. */
int load_sum(job *run, const char *path, bool quiet, pv_profile **sum);

#endif
