/* How the MemProf section of an indexed output is written. */
#ifndef PROFVET_JOB_MEMPROF_OPTIONS_H
#define PROFVET_JOB_MEMPROF_OPTIONS_H

#include "job/job.h"

typedef struct memprof_options {
    int version_plus_one;
    bool full_schema;
} memprof_options;

extern const option memprof_option_table[];

/* Sets those members of `options`, whose format is chosen. Warns of an option that has no effect. */
void apply_memprof_options(job *run, const memprof_options *wanted, const pv_profile *profile,
                           pv_write_options *options);

#endif
