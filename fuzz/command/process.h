/* Runs the command's main within this process, as if it had a process of its own. */
#ifndef PROFVET_FUZZ_PROCESS_H
#define PROFVET_FUZZ_PROCESS_H

#include "args/options.h"
#include "harness/session.h"

typedef struct pvf_surroundings {
    bool is_terminal; /* of standard output and standard error */
    bool has_threads;
    const char *release; /* $PROFVET_LLVM, or NULL */
    pv_string input;
} pvf_surroundings;

/* An option that the command's tables offered, and a value that it was given. */
typedef struct pvf_option {
    option row;
    char *value; /* NULL if it has none */
} pvf_option;

typedef struct pvf_outcome {
    int exit_code;
    bool showed_help;
    pvf_bytes output, messages;
    LIST(pvf_option) options;
} pvf_outcome;

/* The first word is the program's name. Enter the scratch folder first. */
pvf_outcome pvf_run_command(const word_list *words, pvf_surroundings surroundings);
void pvf_free_outcome(pvf_outcome *outcome);

/* The last value of an option. "" if it has none, and "true" for a flag that is set, or a number. */
const char *pvf_value_of(const pvf_outcome *outcome, const char *name);

#endif
