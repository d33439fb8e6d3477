#include "commands/merge/add_inputs.h"

#include "job/read_ahead.h"
#include "print/terminal.h"
#include "util/numbers.h"

const option merge_policy_options[] = {
    {.name = "failure-mode",
     .kind = OPTION_CHOICE,
     .member = offsetof(merge_policy, failure_mode),
     .value_name = "any|all|warn",
     .help = "fail if any input is bad (default), if all are, or never"},
    {.name = "max-bad",
     .kind = OPTION_TEXT,
     .member = offsetof(merge_policy, max_bad),
     .value_name = "N|P%",
     .help = "leave out this many bad or empty inputs, and fail on more"},
    {.name = "salvage",
     .kind = OPTION_FLAG,
     .member = offsetof(merge_policy, salvage),
     .help = "also use what is provably whole of a damaged input"},
    {0},
};

const option trace_options[] = {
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

/* Salvage waits until the sound inputs are in, since they supply the names that a cut file lost. */
typedef struct damaged_input {
    size_t number;
    file_buffer bytes; /* only of a pipe, which cannot be read twice */
} damaged_input;

typedef struct merge_run {
    job *run;
    const merge_policy *policy;
    const path_list *inputs;
    const char *output_path;
    report_request *report;
    pv_merger *merger;
    pv_raw_merger *raw_merger; /* in its place, for --raw */
    LIST(damaged_input) damaged;
    size_t bad, empty, salvaged;
} merge_run;

bool check_merge_policy(merge_policy *policy) {
    static const option percentage = {.kind = OPTION_REAL, .most = 100};
    if (!policy->max_bad || parse_number(policy->max_bad, &policy->bad_count)) return true;
    char *expected = set_option(&percentage, &policy->bad_share, policy->max_bad);
    bool ok = !expected && strchr(policy->max_bad, '%');
    free(expected);
    return ok || give_up("--max-bad is \"%s\", expected a number of inputs, or a percentage from 0%% to 100%%",
                         policy->max_bad);
}

/* How many of `count` inputs --max-bad allows. The margin keeps 29% of 100 from rounding down to 28. */
static uint64_t budget_for(const merge_policy *policy, size_t count) {
    return policy->bad_share.given ? (uint64_t)((policy->bad_share.value * (double)count / 100) + 1e-9)
                                   : policy->bad_count;
}

static bool tolerates_bad_inputs(const merge_policy *policy) {
    return policy->max_bad || policy->failure_mode > FAIL_ON_ANY;
}

static void warn_of_double_counting(job *run, const path_list *inputs, const char *output_path) {
    size_t *first = find_repeated_paths(inputs);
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

static void announce_inputs(const merge_run *merge) {
    for (size_t i = 0; i < merge->inputs->count; i++) list_input(merge->report, merge->inputs->items[i].path);
    warn_of_double_counting(merge->run, merge->inputs, merge->output_path);
}

/* Notes the outcome of reading an input. False if the merge cannot go on. */
static bool tally_input(merge_run *merge, size_t number, pv_status status, pv_file_info info,
                        pv_input_outline outline) {
    job *run = merge->run;
    /* Of two layouts, nothing tells which is the bad one. */
    bool fatal = status == PV_IO_ERROR || status == PV_NO_MEMORY || has_finding(&run->findings, PV_R_OTHER_LAYOUT);
    /* Leaving out an earlier sum that is only too large would overwrite it. */
    fatal |= status == PV_OVER_LIMIT && is_same_file(&merge->inputs->items[number], merge->output_path);
    bool empty = has_finding(&run->findings, PV_R_EMPTY_FILE);
    merge->empty += empty;
    merge->bad += status != PV_OK && !empty;
    bool tolerated = !fatal && (empty || tolerates_bad_inputs(merge->policy));
    note_input(run, merge->report, number, info, outline, tolerated ? PV_OK : status);
    return !fatal;
}

static bool settle_input(merge_run *merge, size_t number, pv_status status, pv_file_info info, pv_profile *profile) {
    if (!tally_input(merge, number, status, info, outline_of(profile))) return false;
    uint64_t weight = merge->inputs->items[number].weight;
    return status != PV_OK || flush_findings(merge->run, pv_merger_add(merge->merger, profile, weight)) == PV_OK;
}

static bool add_raw_input(void *user, size_t number, pv_status status) {
    merge_run *merge = user;
    const file_buffer *bytes = &merge->run->buffer;
    const input *file = &merge->inputs->items[number];
    pv_file_info info = {0};
    pv_read_options options = {.size = sizeof options, .source = file->path, .info = &info};
    pv_input_outline outline = {0};
    if (status == PV_OK)
        status = pv_raw_merger_add(merge->raw_merger, bytes->data, bytes->size, &options, file->weight, &outline);
    if (status == PV_OK) drop_findings(&merge->run->findings, PV_R_NEEDS_BINARY); /* the counters are all kept */
    return tally_input(merge, number, status, info, outline);
}

/* Whoever sets a budget or asks for salvage wants no wrapped counter in the result, and no input lost unawares. */
static bool is_of_no_use(const merge_run *merge, const pv_profile *profile) {
    const finding_list *findings = &merge->run->findings;
    bool only_correlated = has_finding(findings, PV_R_NEEDS_BINARY) && pv_profile_function_count(profile) == 0;
    return (merge->policy->salvage || merge->policy->max_bad) &&
           (only_correlated || has_finding(findings, PV_R_IMPLAUSIBLE_COUNT));
}

static bool add_input(void *user, size_t number, pv_status status) {
    merge_run *merge = user;
    job *run = merge->run;
    const input *file = &merge->inputs->items[number];
    pv_file_info info = {0};
    pv_read_options options = {.info = &info};
    pv_input_outline outline = {0};
    pv_profile *profile = NULL;
    if (status == PV_OK) {
        status = try_adding(run, merge->merger, file->path, file->weight, options, &outline);
        if (status != PV_OK || outline.added) {
            note_input(run, merge->report, number, info, outline, status);
            return status == PV_OK;
        }
        status = read_profile(run, file->path, options, &profile);
    }
    if (profile && is_of_no_use(merge, profile)) {
        pv_profile_free(profile);
        profile = NULL;
        status = PV_INVALID;
    }
    bool damaged = info.format && !has_finding(&run->findings, PV_R_NEEDS_BINARY) &&
                   (status == PV_INVALID || status == PV_UNSUPPORTED || status == PV_REFUSED);
    if (!damaged || !merge->policy->salvage) return settle_input(merge, number, status, info, profile);
    free_findings(&run->findings);
    APPEND(&merge->damaged, (damaged_input){number, file->inode ? (file_buffer){0} : run->buffer});
    if (!file->inode) run->buffer = (file_buffer){0};
    return true;
}

static bool salvage_input(merge_run *merge, damaged_input *damaged) {
    job *run = merge->run;
    const char *path = merge->inputs->items[damaged->number].path;
    pv_file_info info = {0};
    pv_read_options options = {.info = &info, .salvage = true, .like_inputs_of = merge->merger};
    pv_profile *profile;
    pv_status status;
    if (damaged->bytes.data) {
        free(run->buffer.data);
        run->buffer = damaged->bytes;
        damaged->bytes.data = NULL;
        status = read_profile(run, path, options, &profile);
    } else {
        status = load_profile(run, path, options, &profile);
    }
    merge->salvaged += status == PV_OK;
    return settle_input(merge, damaged->number, status, info, profile);
}

static bool add_each_input(merge_run *merge) {
    bool ok = for_each_input(merge->run, merge->inputs, "merging", add_input, merge);
    for (size_t i = 0; i < merge->damaged.count; i++) {
        ok = ok && salvage_input(merge, &merge->damaged.items[i]);
        free(merge->damaged.items[i].bytes.data);
    }
    free(merge->damaged.items);
    return ok;
}

static bool within_budget(const merge_run *merge) {
    size_t count = merge->inputs->count;
    size_t flawed = merge->bad + merge->empty + merge->salvaged;
    uint64_t most = budget_for(merge->policy, count);
    if (!merge->policy->max_bad || flawed <= most) return true;
    add_finding(&merge->run->findings, PV_R_TOO_MANY_BAD, NULL,
                "nothing was written: %zu of %zu input%s bad or empty, and --max-bad %s allows %" PRIu64, flawed, count,
                plural(count), merge->policy->max_bad, most);
    return flush_findings(merge->run, PV_REFUSED) == PV_OK;
}

static bool enough_inputs_are_good(const merge_run *merge) {
    const merge_policy *policy = merge->policy;
    size_t count = merge->inputs->count;
    size_t lost = merge->bad + merge->empty;
    print_held_back(stderr, &merge->run->log);
    if (!within_budget(merge)) return false;
    if (merge->bad && !tolerates_bad_inputs(policy))
        return give_up(
            "nothing was written: %zu of %zu input%s cannot be merged; --max-bad N leaves up to N bad inputs out",
            merge->bad, count, plural(count));
    if (lost == count && (policy->max_bad || (merge->bad && policy->failure_mode == FAIL_ON_ALL)))
        return give_up("nothing was written: no profile can be merged");
    if (lost)
        add_finding(&merge->run->findings, PV_R_SKIPPED_INPUTS, NULL, "%zu of %zu input%s lost (%zu bad, %zu empty)",
                    lost, count, plural(count), merge->bad, merge->empty);
    if (merge->salvaged)
        add_finding(&merge->run->findings, PV_R_SALVAGED, NULL, "%zu of %zu input%s used only in part", merge->salvaged,
                    count, plural(count));
    return true;
}

pv_profile *add_inputs(job *run, const merge_policy *policy, const path_list *inputs, const char *output_path,
                       report_request *wanted) {
    if (!open_correlation(&run->correlation)) return NULL;
    merge_run merge = {.run = run, .policy = policy, .inputs = inputs, .output_path = output_path, .report = wanted};
    pv_merge_options options = policy->library;
    options.size = sizeof options;
    options.family = (pv_family)run->family;
    announce_inputs(&merge);
    pv_profile *sum = NULL;
    if (flush_findings(run, pv_merger_new(run->context, &options, &merge.merger)) == PV_OK && add_each_input(&merge) &&
        enough_inputs_are_good(&merge)) {
        pv_status status = pv_merger_finish(merge.merger, &sum);
        make_notes(&run->findings, PV_R_SEVERAL_BUILDS); /* merging a project's test programs is ordinary use */
        flush_findings(run, status);
    }
    pv_merger_free(merge.merger);
    return sum;
}

bool add_raw_inputs(job *run, const merge_policy *policy, const path_list *inputs, const char *output_path,
                    report_request *wanted, pv_raw_merger *merger) {
    merge_run merge = {.run = run,
                       .policy = policy,
                       .inputs = inputs,
                       .output_path = output_path,
                       .report = wanted,
                       .raw_merger = merger};
    announce_inputs(&merge);
    return for_each_input(run, inputs, "merging", add_raw_input, &merge) && enough_inputs_are_good(&merge);
}
