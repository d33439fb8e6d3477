#include "merge_inputs.h"

#include "terminal.h"

const option merge_policy_options[] = {
    {.name = "failure-mode",
     .kind = OPTION_CHOICE,
     .member = offsetof(merge_policy, failure_mode),
     .value_name = "any|all|warn",
     .help = "fail if any input is bad (default), if all are, or never"},
    {.name = "num-threads",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     .member = offsetof(merge_policy, threads),
     .value_name = "N",
     .help = "use at most N threads"},
    {.name = "temporal-profile-trace-reservoir-size",
     .kind = OPTION_NUMBER,
     .member = offsetof(merge_policy, library.trace_reservoir),
     .value_name = "N",
     .least = 1,
     .help = "keep a sample of N traces (default: 100)"},
    {.name = "temporal-profile-max-trace-length",
     .kind = OPTION_NUMBER,
     .member = offsetof(merge_policy, library.max_trace_length),
     .value_name = "N",
     .least = 1,
     .help = "cut each trace to N functions (default: 10000)"},
    {0},
};

typedef struct merge_run {
    job *run;
    const merge_policy *policy;
    pv_merger *merger;
    size_t bad, empty;
} merge_run;

static bool tolerates_bad_inputs(const merge_policy *policy) { return policy->failure_mode > FAIL_ON_ANY; }

static void warn_of_double_counting(job *run, const input_list *inputs, const char *output_path) {
    size_t *first = find_repeated_inputs(inputs);
    for (size_t i = 0; i < inputs->count; i++) {
        const input *file = &inputs->items[i];
        if (first[i] != i)
            add_finding(&run->findings, PV_R_SAME_INPUT, file->path,
                        "the same file as the earlier input %s, so it is counted again", inputs->items[first[i]].path);
        /* Naming the output as an input is a way to accumulate; finding it in a directory is an accident. */
        if (file->found_in_directory && is_same_file(file, output_path))
            add_finding(&run->findings, PV_R_OUTPUT_AMONG_INPUTS, file->path,
                        "this earlier output lies among the inputs, so the runs that it holds are counted again");
    }
    free(first);
    flush_findings(run, PV_OK);
}

/* False if the merge cannot go on. */
static bool add_input(merge_run *merge, const input *file) {
    job *run = merge->run;
    pv_profile *profile;
    pv_status status = load_profile(run, file->path, (pv_read_options){0}, &profile);
    if (status == PV_IO_ERROR || status == PV_NO_MEMORY) return flush_findings(run, status) == PV_OK;
    if (status != PV_OK) {
        bool empty = has_finding(&run->findings, PV_R_EMPTY_FILE);
        merge->empty += empty;
        merge->bad += !empty;
        flush_findings(run, empty || tolerates_bad_inputs(merge->policy) ? PV_OK : status);
        return true;
    }
    flush_findings(run, PV_OK);
    return flush_findings(run, pv_merger_add(merge->merger, profile, file->weight)) == PV_OK;
}

static bool enough_inputs_are_good(const merge_run *merge, size_t count) {
    size_t lost = merge->bad + merge->empty;
    if (merge->bad && !tolerates_bad_inputs(merge->policy))
        return give_up(
            "nothing was written: %zu of %zu input%s cannot be merged; --failure-mode=all leaves bad inputs out",
            merge->bad, count, plural(count));
    if (merge->bad && lost == count && merge->policy->failure_mode == FAIL_ON_ALL)
        return give_up("nothing was written: no profile can be merged");
    if (lost)
        add_finding(&merge->run->findings, PV_R_SKIPPED_INPUTS, NULL, "%zu of %zu input%s lost (%zu bad, %zu empty)",
                    lost, count, plural(count), merge->bad, merge->empty);
    return true;
}

pv_profile *merge_inputs(job *run, const merge_policy *policy, const input_list *inputs, const char *output_path) {
    merge_run merge = {.run = run, .policy = policy};
    pv_merge_options options = policy->library;
    options.size = sizeof options;
    options.family = (pv_family)run->family;
    warn_of_double_counting(run, inputs, output_path);
    bool ok = flush_findings(run, pv_merger_new(run->context, &options, &merge.merger)) == PV_OK;
    for (size_t i = 0; ok && i < inputs->count; i++) ok = add_input(&merge, &inputs->items[i]);
    pv_profile *sum = NULL;
    if (ok && enough_inputs_are_good(&merge, inputs->count)) flush_findings(run, pv_merger_finish(merge.merger, &sum));
    pv_merger_free(merge.merger);
    return sum;
}
