/* Loads and prepares inputs on all threads, and hands them over one at a time and in order. With a fixed order no
 * result depends on the number of threads. */
#ifndef PROFVET_JOB_READ_AHEAD_H
#define PROFVET_JOB_READ_AHEAD_H

#include "input/input_source.h"
#include "job/job.h"

/* A file, or a member of an archive. It lasts as long as the call that gets it. */
typedef struct taken_input {
    size_t number; /* from 0, with each member counted */
    const char *name;
    const input *file; /* that it is, or lies in; it has the weight */
    pv_string bytes;
    file_buffer *only_copy; /* holds them if they cannot be loaded again by name, and may be taken over; or NULL */
    bool is_member;
    bool spoils_members; /* this fault of an archive shows that members taken before may hold wrong bytes */
    bool retracts;       /* it is the last input once more, with a fault that showed only after its bytes were used */
    const char *repeats; /* the name of an earlier input that is the same file; or NULL */
    pv_status status;    /* of loading and reading it, whose findings are the job's */
    pv_file_info info;
    pv_input_outline outline;
    pv_prepared *prepared; /* NULL unless the status is PV_OK */
} taken_input;

/* Runs on any thread, but never beside another call. False ends the run. */
typedef bool (*take_input_fn)(void *user, const taken_input *taken);

typedef struct input_taker {
    const char *doing;     /* labels the progress bar */
    bool skips_bad_inputs; /* so an archive is verified before any member is taken */
    take_input_fn take;
    void (*on_unchosen)(void *user, const input *archive); /* the filter passed over some members; or NULL */
    void *user;

    /* One of these two prepares the inputs. */
    const pv_merger *merger;
    const pv_raw_merger *raw_merger;
    pv_read_options options; /* as for load_profile, and without `info` */
} input_taker;

/* False if `take` ended the run. */
bool for_each_input(job *run, const path_list *inputs, input_taker taker);

/* These two use up the prepared input. */
pv_status add_taken(pv_merger *merger, const taken_input *taken);
pv_status profile_of_taken(const taken_input *taken, pv_profile **profile);

/* Whether the paths give at most one input, so that a merger has no use for its cache. */
bool is_one_input(const path_list *inputs);

#endif
