/* The two profiles of a command that compares: naming them, and loading them. */
#ifndef PROFVET_JOB_PROFILE_PAIR_H
#define PROFVET_JOB_PROFILE_PAIR_H

#include "job/load_sum.h"

/* The two profiles, as indexes. */
enum { BASE = PV_BASE, NEW = PV_NEW, SIDES = PV_SIDES };

typedef struct pair_command {
    const char *name;
    const char *operands; /* "BASE and NEW" */
    const char *usage, *examples;
    const option *options;
    bool compares_memory;
} pair_command;

/* Start with a zeroed one, which must not move. */
typedef struct profile_pair {
    job run;
    path_options named[SIDES];
    path_options shared;     /* only its filter, which both sides borrow */
    const char *path[SIDES]; /* of the file, directory or list */
    pv_profile *profile[SIDES];
    uint64_t input_size; /* of all their files */
} profile_pair;

/* Takes the command's own options into `values`, and those that all commands share. */
parse_result parse_pair(const pair_command *command, void *values, char *const *words, size_t count,
                        profile_pair *pair);

typedef enum kind_demand { ONE_KIND, ANY_KIND_OF_ONE_FAMILY } kind_demand;

/* Returns an exit code. Prints findings. A profile with no functions goes with any other. */
int load_pair(profile_pair *pair, kind_demand demand);
void free_pair(profile_pair *pair);

#endif
