#include "commands/merge/raw_option.h"

#include "commands/merge/add_inputs.h"
#include "job/write_profile.h"
#include "print/terminal.h"

const option raw_option[] = {
    {.name = "raw",
     .kind = OPTION_FLAG,
     .help = "add runs of one binary into a raw file; it takes only -f, --include, --exclude, --weighted-input, -j, "
             "--failure-mode, "
             "--max-bad, -o, --report and the limits"},
    {0},
};

typedef struct raw_request {
    bool raw;
    path_options named;
    merge_policy policy;
    report_request report;
    save_options save;
} raw_request;

/* Of the options that share a table with those that apply, one that was given; or NULL. */
static const char *unsuitable_option(const job *run, const raw_request *request) {
    if (run->family == PV_SAMPLE) return "sample";
    if (request->policy.salvage) return "salvage";
    return request->save.format_version ? "format-version" : NULL;
}

static bool save_sum(job *run, const pv_raw_merger *merger, const save_options *save) {
    output out = {.path = save->path, .kind = BINARY_PROFILE};
    return finish_profile(run, save, &out, pv_raw_merger_write(merger, output_write, &out)) == PV_OK;
}

static bool merge(job *run, raw_request *request) {
    path_list inputs = {0};
    request->named.may_find_none = true; /* a failure that the report tells of */
    bool ok = prepare_saving(run, &request->save, false) && check_merge_policy(&request->policy) &&
              gather_paths(&request->named, &inputs) && prepare_report(&request->report, &inputs, &request->save);
    if (ok) {
        start_job(run);
        start_report(run, &request->report);
        pv_raw_merger *merger;
        ok = flush_findings(run, pv_raw_merger_new(run->context, &merger)) == PV_OK && found_some(&inputs) &&
             add_raw_inputs(run, &request->policy, &inputs, request->save.path, &request->report, merger) &&
             save_sum(run, merger, &request->save);
        pv_raw_merger_free(merger);
        ok = finish_report(run, &request->report, ok) == PV_OK && ok;
        end_job(run);
    }
    if (!ok) report_early_failure(&request->report, request->save.path);
    free_paths(&inputs);
    return ok;
}

bool merge_raw(char *const *words, size_t count) {
    job run = {0};
    raw_request request = {0};
    const option_group groups[] = {
        {NULL, raw_option, &request.raw},
        {NULL, list_option, &request.named},
        {NULL, weighted_input_option, &request.named},
        {NULL, family_options, &run},
        {NULL, run_options, &run},
        {NULL, merge_policy_options, &request.policy},
        {NULL, save_option_table, &request.save},
        {NULL, report_option, &request.report},
        {NULL, limit_options, &run},
        {0},
    };
    command_line line = {.command = "merge --raw", .groups = groups, .operands = &request.named.paths};
    bool ok = parse_command_line(&line, words, count) == PARSED;
    const char *unsuitable = ok ? unsuitable_option(&run, &request) : NULL;
    if (unsuitable) ok = give_up("merge --raw has no option --%s; see profvet merge --raw --help", unsuitable);
    ok = ok && merge(&run, &request);
    free_parsed(&line);
    return ok;
}
