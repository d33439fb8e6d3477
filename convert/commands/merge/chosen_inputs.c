#include "commands/merge/chosen_inputs.h"

static bool asks_for_build(const input_choice *choice, size_t number) {
    return choice->builds->paths.count && !(choice->consuming && is_old_output(choice->consuming, number));
}

static bool use_module(void *user, pv_string build_id) {
    const input_choice *choice = user;
    return is_chosen_build(choice->builds, build_id);
}

static bool admits(void *user, size_t number, const char *name, const pv_profile *profile, const pv_file_info *info) {
    const input_choice *choice = user;
    if (choice->consuming && !may_consume(choice->consuming, number, choice->run, name, profile, info)) return false;
    return !asks_for_build(choice, number) || admits_build(choice->run, choice->builds, name, profile, info);
}

static void on_input(void *user, size_t number, const char *name, const pv_file_info *info, bool added) {
    const input_choice *choice = user;
    if (asks_for_build(choice, number)) note_build(choice->run, choice->builds, name, info, added);
    if (choice->consuming) note_use(choice->consuming, number, &choice->run->findings, info, added);
}

/* Nothing can be taken out of a sum, so one that holds a part of a file is made again without that file. */
static bool add_claimed(const input_choice *choice, const merge_policy *policy, const path_list *found,
                        report_request *wanted, pv_profile **sum) {
    consumer *self = choice->consuming;
    bool ok = take_inputs(self, found);
    for (bool again = true; ok && again && self->files.count;) {
        pv_profile_free(*sum);
        free_report(&wanted->found);
        wanted->found = (report){0};
        restart_counting(choice->builds);
        start_sum(self, choice->run);
        *sum = add_inputs(choice->run, policy, &self->inputs, self->output_path, wanted);
        ok = *sum && sum_up_builds(choice->run, choice->builds, false) && review_sum(self, &again);
    }
    move_findings(&choice->run->findings, &self->left);
    flush_findings(choice->run, PV_OK);
    if (!self->files.count) {
        pv_profile_free(*sum);
        *sum = NULL;
    }
    return ok;
}

bool add_chosen_inputs(input_choice choice, merge_policy policy, const path_list *found, const char *output_path,
                       report_request *wanted, pv_profile **sum) {
    *sum = NULL;
    if (!load_builds(choice.run, choice.builds)) return false;
    policy.user = &choice;
    policy.use_module = choice.builds->paths.count ? use_module : NULL;
    policy.admits = choice.builds->paths.count || choice.consuming ? admits : NULL;
    policy.admits_raw = chooses_by_functions(choice.builds);
    policy.on_input = on_input;
    if (choice.consuming) return add_claimed(&choice, &policy, found, wanted, sum);
    if (found_some(found)) *sum = add_inputs(choice.run, &policy, found, output_path, wanted);
    return *sum && sum_up_builds(choice.run, choice.builds, true);
}
