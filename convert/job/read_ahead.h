/* Loads inputs on several threads, and hands them over one at a time and in order. Copying a file from the system's
 * cache costs about as much as adding it, and with a fixed order no result depends on the number of threads. */
#ifndef PROFVET_JOB_READ_AHEAD_H
#define PROFVET_JOB_READ_AHEAD_H

#include "input/input_source.h"
#include "job/job.h"

/* A file, or a member of an archive. It lasts as long as the call that gets it. */
typedef struct taken_input {
    size_t number; /* from 0, with each member counted */
    const char *name;
    const input *file;   /* that it is, or lies in; it has the weight */
    bool is_member;      /* and so cannot be loaded again */
    bool spoils_members; /* this fault of an archive shows that members taken before may hold wrong bytes */
    const char *repeats; /* the name of an earlier input that is the same file; or NULL */
    pv_status status;    /* as from load_file */
} taken_input;

/* Runs on any thread, but never beside another call. The job's buffer holds the input. False ends the run. */
typedef bool (*take_input_fn)(void *user, const taken_input *taken);

typedef struct input_taker {
    const char *doing;     /* labels the progress bar */
    bool skips_bad_inputs; /* so an archive is verified before any member is taken */
    take_input_fn take;
    void (*on_unchosen)(void *user, const input *archive); /* the filter passed over some members; or NULL */
    void *user;
} input_taker;

/* False if `take` ended the run. */
bool for_each_input(job *run, const path_list *inputs, input_taker taker);

#endif
