/* Reads inputs on several threads, and hands them over one at a time and in order. Copying a file from the system's
 * cache costs about as much as adding it, and with a fixed order no result depends on the number of threads. */
#ifndef PROFVET_JOB_READ_AHEAD_H
#define PROFVET_JOB_READ_AHEAD_H

#include "input/path_list.h"
#include "job/job.h"

/* Runs on any thread, but never beside another call. The job's buffer holds input `number`, as after a load_file that
 * returned `loaded`. False ends the run. */
typedef bool (*take_input_fn)(void *user, size_t number, pv_status loaded);

/* `doing` labels the progress bar. False if `take` ended the run. */
bool for_each_input(job *run, const path_list *inputs, const char *doing, take_input_fn take, void *user);

#endif
