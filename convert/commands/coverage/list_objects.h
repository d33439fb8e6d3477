/* The binaries of a coverage report: those named, those in named folders, and those that a profile's build IDs find. */
#ifndef PROFVET_COMMANDS_COVERAGE_LIST_OBJECTS_H
#define PROFVET_COMMANDS_COVERAGE_LIST_OBJECTS_H

#include "commands/coverage/request.h"

typedef struct covered_binary {
    char *path;
    const char *architecture; /* or NULL */
} covered_binary;

typedef LIST(covered_binary) covered_binaries;

/* Prints what is wrong, and returns an exit code. `profile` may be NULL. Free the list either way. */
int list_covered_binaries(job *run, const coverage_inputs *inputs, const pv_profile *profile, covered_binaries *list);
void free_covered_binaries(covered_binaries *list);

#endif
