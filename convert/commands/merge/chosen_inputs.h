/* Adds up the inputs that --built-by and --consume choose. */
#ifndef PROFVET_COMMANDS_MERGE_CHOSEN_INPUTS_H
#define PROFVET_COMMANDS_MERGE_CHOSEN_INPUTS_H

#include "commands/merge/add_inputs.h"
#include "commands/merge/built_by_option.h"
#include "commands/merge/consume_option.h"

typedef struct input_choice {
    job *run;
    build_choice *builds;
    consumer *consuming; /* or NULL */
} input_choice;

/* As add_inputs, but false if the merge fails. With nothing to consume it is true, and there is no sum. */
bool add_chosen_inputs(input_choice choice, merge_policy policy, const path_list *found, const char *output_path,
                       report_request *wanted, pv_profile **sum);

#endif
