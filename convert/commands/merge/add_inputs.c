#include "commands/merge/add_inputs.h"

#include "job/bad_budget.h"
#include "job/earlier_outputs.h"
#include "os/paths.h"
#include "print/terminal.h"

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
    taken_input taken; /* with a copy of its name */
    file_buffer bytes; /* only of a pipe or an archive's member, which cannot be read twice */
} damaged_input;

typedef struct merge_run {
    job *run;
    const merge_policy *policy;
    const path_list *inputs;
    const char *output_path;
    file_status output;
    size_t own_output_plus_one; /* its number among the inputs */
    report_request *report;
    pv_merger *merger;
    pv_raw_merger *raw_merger; /* in its place, for --raw */
    LIST(damaged_input) damaged;
    summed_inputs summed;
    size_t count, bad, empty, salvaged;
    size_t files_reached;
} merge_run;

bool check_merge_policy(const merge_policy *policy) {
    return !policy->max_bad || judge_value("max-bad", policy->max_bad, vet_bad_budget(policy->max_bad));
}

static bool tolerates_bad_inputs(const merge_policy *policy) {
    return policy->max_bad || policy->failure_mode > FAIL_ON_ANY;
}

static size_t index_of(const merge_run *merge, const input *file) { return (size_t)(file - merge->inputs->items); }

/* Naming the output as an input is a way to accumulate; finding it in a directory is an accident. */
static bool is_own_output(const merge_run *merge, const input *file) {
    return file->found_in_directory && file->inode && file->inode == merge->output.inode &&
           file->device == merge->output.device;
}

static void announce_input(merge_run *merge, const taken_input *taken) {
    if (taken->retracts) return;
    merge->count++;
    merge->files_reached = index_of(merge, taken->file) + 1;
    list_input(merge->report, taken->name);
    if (!taken->repeats && !is_own_output(merge, taken->file)) return;
    finding_list *findings = &merge->run->findings;
    finding_list own = {0};
    move_findings(&own, findings);
    if (taken->repeats)
        add_finding(findings, PV_R_SAME_INPUT, taken->name,
                    "the same file as the earlier input %s, so it is counted again", taken->repeats);
    if (is_own_output(merge, taken->file))
        add_finding(findings, PV_R_OUTPUT_AMONG_INPUTS, taken->name,
                    "this earlier output lies among the inputs, so the runs that it holds are counted again");
    flush_findings(merge->run, PV_OK);
    move_findings(findings, &own);
}

static void warn_of_earlier_output(void *user, size_t number, const pv_summed_input *summed,
                                   const pv_finding *finding) {
    merge_run *merge = user;
    bool is_told = merge->own_output_plus_one == number + 1;
    if (summed->found_in_directory && !is_told) keep_finding(&merge->run->findings, finding);
}

static void note_outcome(merge_run *merge, const taken_input *taken, pv_file_info info, pv_input_outline outline,
                         pv_status shown_as) {
    const merge_policy *policy = merge->policy;
    if (outline.function_count) note_summed_input(&merge->summed, taken, info.format, outline.total_count);
    if (is_own_output(merge, taken->file)) merge->own_output_plus_one = taken->number + 1;
    if (policy->on_input)
        policy->on_input(policy->user, index_of(merge, taken->file), taken->name, &info, outline.kind != NULL);
    note_input(merge->run, merge->report, taken->number, info, outline, shown_as);
}

static void note_unchosen(void *user, const input *archive) {
    const merge_run *merge = user;
    const merge_policy *policy = merge->policy;
    if (policy->on_input)
        policy->on_input(policy->user, index_of(merge, archive), archive->path, &(pv_file_info){0}, false);
}

/* Notes the outcome of reading an input. False if the merge cannot go on. */
static bool tally_input(merge_run *merge, const taken_input *taken, pv_status status, pv_file_info info,
                        pv_input_outline outline) {
    job *run = merge->run;
    /* Of two layouts, nothing tells which is the bad one. */
    bool fatal = status == PV_IO_ERROR || status == PV_NO_MEMORY || has_finding(&run->findings, PV_R_OTHER_LAYOUT);
    /* Leaving out an earlier sum that is only too large would overwrite it. */
    fatal |= status == PV_OVER_LIMIT && is_same_file(taken->file, merge->output_path);
    fatal |= taken->spoils_members && tolerates_bad_inputs(merge->policy);
    bool empty = has_finding(&run->findings, PV_R_EMPTY_FILE);
    merge->empty += empty;
    merge->bad += status != PV_OK && !empty;
    bool tolerated = !fatal && (empty || tolerates_bad_inputs(merge->policy));
    note_outcome(merge, taken, info, outline, tolerated ? PV_OK : status);
    if (fatal && taken->spoils_members)
        complain("nothing was written: members of %s were added before its damage showed; only an archive in a file, "
                 "and not in a pipe, can be left out",
                 taken->file->path);
    return !fatal;
}

/* Only an input that may be turned down is made into a profile. */
static bool settle_input(merge_run *merge, const taken_input *taken, pv_status status) {
    const merge_policy *policy = merge->policy;
    pv_profile *profile = NULL;
    bool may_be_turned_down =
        policy->admits && (policy->admits_raw || taken->info.format != PV_RAW || taken->outline.function_count == 0);
    if (status == PV_OK && may_be_turned_down) status = profile_of_taken(taken, &profile);
    bool wanted = status == PV_OK && (!profile || policy->admits(policy->user, index_of(merge, taken->file),
                                                                 taken->name, profile, &taken->info));
    bool ok = tally_input(merge, taken, status, taken->info, wanted ? taken->outline : (pv_input_outline){0});
    if (!ok || !wanted) {
        pv_profile_free(profile);
        return ok;
    }
    status = profile ? pv_merger_add(merge->merger, profile, taken->file->weight) : add_taken(merge->merger, taken);
    return flush_findings(merge->run, status) == PV_OK;
}

static pv_read_options options_for(const merge_run *merge, pv_file_info *info) {
    return (pv_read_options){.info = info, .use_module = merge->policy->use_module, .module_user = merge->policy->user};
}

static bool add_raw_input(void *user, const taken_input *taken) {
    merge_run *merge = user;
    announce_input(merge, taken);
    pv_input added = {.size = sizeof added, .prepared = taken->prepared, .weight = taken->file->weight};
    pv_input_outline outline = {0};
    pv_status status = taken->prepared ? pv_raw_merger_add_input(merge->raw_merger, &added, &outline) : taken->status;
    if (status == PV_OK) drop_findings(&merge->run->findings, PV_R_NEEDS_BINARY); /* the counters are all kept */
    return tally_input(merge, taken, status, taken->info, outline);
}

/* Whoever sets a budget or asks for salvage wants no wrapped counter in the result, and no input lost unawares. */
static bool is_of_no_use(const merge_run *merge, const taken_input *taken) {
    const finding_list *findings = &merge->run->findings;
    bool only_correlated = has_finding(findings, PV_R_NEEDS_BINARY) && taken->outline.function_count == 0;
    return (merge->policy->salvage || merge->policy->max_bad) &&
           (only_correlated || has_finding(findings, PV_R_IMPLAUSIBLE_COUNT));
}

static void keep_for_salvage(merge_run *merge, const taken_input *taken) {
    job *run = merge->run;
    damaged_input damaged = {.taken = *taken};
    damaged.taken.name = copy_text(taken->name);
    damaged.taken.bytes = (pv_string){0};
    damaged.taken.only_copy = NULL;
    if (taken->only_copy) {
        damaged.bytes = *taken->only_copy;
        *taken->only_copy = (file_buffer){0};
    }
    APPEND(&merge->damaged, damaged);
    free_findings(&run->findings);
}

static bool add_input(void *user, const taken_input *taken) {
    merge_run *merge = user;
    announce_input(merge, taken);
    pv_status status = taken->status == PV_OK && is_of_no_use(merge, taken) ? PV_INVALID : taken->status;
    bool damaged = taken->info.format && !has_finding(&merge->run->findings, PV_R_NEEDS_BINARY) &&
                   (status == PV_INVALID || status == PV_UNSUPPORTED || status == PV_REFUSED);
    if (!damaged || !merge->policy->salvage) return settle_input(merge, taken, status);
    keep_for_salvage(merge, taken);
    return true;
}

static bool salvage_input(merge_run *merge, damaged_input *damaged) {
    job *run = merge->run;
    taken_input taken = damaged->taken;
    pv_status status = PV_OK;
    if (damaged->bytes.data) {
        free(run->buffer.data);
        run->buffer = damaged->bytes;
        damaged->bytes.data = NULL;
    } else {
        status = load_file(run, taken.name);
    }
    pv_read_options options = complete_read_options(run, taken.name, options_for(merge, &taken.info));
    options.salvage = true;
    options.like_inputs_of = merge->merger;
    taken.prepared = NULL;
    if (status == PV_OK) {
        taken.prepared = allocated(pv_merger_prepare(merge->merger, run->buffer.data, run->buffer.size, &options));
        status = pv_prepared_report(taken.prepared, &taken.outline);
    }
    merge->salvaged += status == PV_OK;
    bool ok = settle_input(merge, &taken, status == PV_NO_MEMORY ? PV_OVER_LIMIT : status);
    pv_prepared_free(taken.prepared);
    return ok;
}

static bool add_each_input(merge_run *merge, take_input_fn add) {
    job *run = merge->run;
    merge->output = status_of(merge->output_path);
    input_taker taker = {.doing = "merging",
                         .skips_bad_inputs = tolerates_bad_inputs(merge->policy),
                         .take = add,
                         .on_unchosen = note_unchosen,
                         .user = merge,
                         .merger = merge->merger,
                         .raw_merger = merge->raw_merger,
                         .options = options_for(merge, NULL)};
    bool ok = for_each_input(run, merge->inputs, taker);
    for (size_t i = merge->files_reached; !ok && i < merge->inputs->count; i++)
        list_input(merge->report, merge->inputs->items[i].path);
    for (size_t i = 0; i < merge->damaged.count; i++) {
        ok = ok && salvage_input(merge, &merge->damaged.items[i]);
        free((char *)merge->damaged.items[i].taken.name);
        free(merge->damaged.items[i].bytes.data);
    }
    free(merge->damaged.items);
    if (ok) find_earlier_outputs(run, &merge->summed, warn_of_earlier_output, merge);
    free_summed_inputs(&merge->summed);
    flush_findings(run, PV_OK);
    return ok && (merge->inputs->count == 0 || took_some(merge->count));
}

static bool within_budget(const merge_run *merge) {
    size_t count = merge->count;
    size_t flawed = merge->bad + merge->empty + merge->salvaged;
    uint64_t most = merge->policy->max_bad ? allowed_bad_inputs(merge->policy->max_bad, count) : UINT64_MAX;
    if (flawed <= most) return true;
    add_finding(&merge->run->findings, PV_R_TOO_MANY_BAD, NULL,
                "nothing was written: %zu of %zu input%s bad or empty, and --max-bad %s allows %" PRIu64, flawed, count,
                plural(count), merge->policy->max_bad, most);
    return flush_findings(merge->run, PV_REFUSED) == PV_OK;
}

static bool enough_inputs_are_good(const merge_run *merge) {
    const merge_policy *policy = merge->policy;
    size_t count = merge->count;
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
    if (!open_binaries(run)) return NULL;
    merge_run merge = {.run = run, .policy = policy, .inputs = inputs, .output_path = output_path, .report = wanted};
    pv_merge_options options = policy->library;
    options.size = sizeof options;
    options.family = (pv_family)run->family;
    options.no_cache = is_one_input(inputs);
    pv_profile *sum = NULL;
    if (flush_findings(run, pv_merger_new(run->context, &options, &merge.merger)) == PV_OK &&
        add_each_input(&merge, add_input) && enough_inputs_are_good(&merge)) {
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
    return add_each_input(&merge, add_raw_input) && enough_inputs_are_good(&merge);
}
