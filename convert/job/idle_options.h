/* Warnings that an option was given where it has no effect. `use` says what it is for, such as "extbinary". */
#ifndef PROFVET_JOB_IDLE_OPTIONS_H
#define PROFVET_JOB_IDLE_OPTIONS_H

#include "job/job.h"

void warn_if_idle(job *run, bool idle, const char *name, const char *use);
/* For each option of the table that was given. */
void warn_of_given_options(job *run, const option *table, const void *values, const char *use);

/* Call once the inputs are read. */
void warn_of_idle_correlation(job *run);

#endif
