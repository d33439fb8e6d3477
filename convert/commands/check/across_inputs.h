/* What check learns from its inputs together: their sum, and the findings that no file has by itself. */
#ifndef PROFVET_COMMANDS_CHECK_ACROSS_INPUTS_H
#define PROFVET_COMMANDS_CHECK_ACROSS_INPUTS_H

#include "job/earlier_outputs.h"
#include "print/report/report.h"

/* Inputs whose kinds mix. */
typedef struct kind_group {
    pv_kind kind; /* with the flags of all of them */
    size_t first_file, file_count;
    pv_merger *merger;
} kind_group;

/* An input's number is its place among the files of `found`. */
typedef struct input_set {
    job *run;
    const path_list *inputs;
    report *found;
    LIST(struct repeated_input) repeated;
    LIST(kind_group) groups;
    pv_merger *first_merger; /* prepares every input, and becomes the first group's */
    summed_inputs summed;    /* the files that are in a group */
    LIST(size_t) libraries;  /* raw files with no main, of those that were read into a profile */
    pv_profile *spare;       /* one with no functions, which stands for the sum while there is no other */
    size_t spare_file;
    bool incomplete; /* the sum lacks something, and an error says why */
} input_set;

/* If a limit refuses even an empty sum, it is reported, and there is no first_merger and nothing to close. */
input_set open_input_set(job *run, const path_list *inputs, report *found);
/* Call first for each input. */
void announce_to_set(input_set *set, const taken_input *taken);
/* Whether add_to_set needs the input's profile. */
bool set_needs_profile(const taken_input *taken);
/* Adds an input, and frees its profile if there is one. A file that was named before is passed over. */
void add_to_set(input_set *set, const taken_input *taken, pv_profile *profile);

typedef struct input_sum {
    pv_profile *profile; /* of the kind that most files have; NULL if nothing was added */
    size_t first_file, file_count;
    size_t valid_files; /* of any kind, each counted once */
} input_sum;

/* Adds the findings to the report, and frees the set. */
input_sum close_input_set(input_set *set);

#endif
