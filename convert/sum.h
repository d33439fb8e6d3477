/* One profile from a path that may be a directory, which stands for the sum of its files. */
#ifndef PROFVET_SUM_H
#define PROFVET_SUM_H

#include "job.h"

/* Returns an exit code. Prints findings, but with `quiet` only those of a failure. */
int load_sum(job *run, const char *path, bool quiet, pv_profile **sum);

#endif
