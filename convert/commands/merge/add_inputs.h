/* Reads a merge's inputs and adds them up, deciding what a bad one means for the whole. */
#ifndef PROFVET_COMMANDS_MERGE_ADD_INPUTS_H
#define PROFVET_COMMANDS_MERGE_ADD_INPUTS_H

#include "input/path_list.h"
#include "job/report_option.h"

/* In the order of the choices of --failure-mode. */
enum { FAIL_ON_ANY = 1, FAIL_ON_ALL, FAIL_NEVER };

typedef struct merge_policy {
    int failure_mode;
    const char *max_bad; /* N or P%; NULL if not given */
    bool salvage;
    pv_merge_options library;

    /* These are optional, and get `user`. `file` is an index in the list of inputs, which an archive's members share.
     */
    pv_use_module_fn use_module;
    /* Asked before a profile that was read whole is added. False leaves it out, though it is not bad. */
    bool (*admits)(void *user, size_t file, const char *name, const pv_profile *profile, const pv_file_info *info);
    bool admits_raw; /* ask that of raw files too, which is slower. Otherwise it is asked only of empty ones */
    /* Told of each input before its findings are printed, and once of an archive with members that were not chosen. */
    void (*on_input)(void *user, size_t file, const char *name, const pv_file_info *info, bool added);
    void *user;
} merge_policy;

/* Their values are the policy. */
extern const option merge_policy_options[];
extern const option trace_options[];

/* Complains and returns false if --max-bad is malformed. */
bool check_merge_policy(const merge_policy *policy);

/* Prints findings. NULL if the merge fails. */
pv_profile *add_inputs(job *run, const merge_policy *policy, const path_list *inputs, const char *output_path,
                       report_request *wanted);
/* The same for merge --raw, whose sum stays in `merger`. False if the merge fails. */
bool add_raw_inputs(job *run, const merge_policy *policy, const path_list *inputs, const char *output_path,
                    report_request *wanted, pv_raw_merger *merger);

#endif
