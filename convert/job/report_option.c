#include "job/report_option.h"

#include "os/paths.h"
#include "print/terminal.h"

#include <errno.h>

const option report_option[] = {
    {.name = "report",
     .kind = OPTION_TEXT,
     .member = offsetof(report_request, path),
     .value_name = "FILE",
     .file = WRITTEN_FILE,
     .help = "write the findings, and what was used of each input, as JSON"},
    {0},
};

static bool is_the_output(const char *path, const char *output_path) {
    char *place = full_path(path);
    char *output_place = output_path ? full_path(output_path) : NULL;
    bool same = place && output_place && strcmp(place, output_place) == 0 && !is_null_device(place);
    free(place);
    free(output_place);
    return same;
}

bool prepare_report(report_request *wanted, const path_list *inputs, save_options *save) {
    if (!wanted->path) return true;
    save->held = &wanted->profile;
    outlive_closed_pipes();
    char *place = full_path(wanted->path);
    wanted->is_settled = !place;
    if (!place) return give_up("%s: cannot write the report: %s", wanted->path, strerror(errno));
    free(place);
    bool clashes = is_the_output(wanted->path, save->path);
    for (size_t i = 0; i < inputs->count; i++) clashes |= is_same_file(&inputs->items[i], wanted->path);
    wanted->is_settled = clashes;
    return !clashes || give_up("--report %s is also an input or the output; give it a file of its own", wanted->path);
}

void start_report(job *run, report_request *wanted) { run->kept = wanted->path ? &wanted->found.overall : NULL; }

void list_input(report_request *wanted, const char *path) {
    if (wanted->path)
        add_file(&wanted->found, path, (pv_file_info){0}, outline_of(NULL), &(finding_list){0})->used = USED_NONE;
}

void note_input(job *run, report_request *wanted, size_t number, pv_file_info info, pv_input_outline outline,
                pv_status shown_as) {
    if (wanted->path) {
        file_report *file = &wanted->found.files.items[number];
        describe_file(file, info, outline);
        for (size_t i = 0; i < run->findings.count; i++) keep_finding(&file->findings, &run->findings.items[i]);
        if (outline.function_count)
            file->used = has_finding(&run->findings, PV_R_SALVAGED) ? USED_SALVAGED : USED_WHOLE;
    }
    run->kept = NULL;
    flush_findings(run, shown_as);
    start_report(run, wanted);
}

static pv_status write_report(job *run, report_request *wanted, bool succeeded) {
    run->kept = NULL;
    wanted->found.outcome = succeeded ? OUTCOME_PASSED : OUTCOME_FAILED;
    for (size_t i = 0; !succeeded && i < wanted->found.files.count; i++) wanted->found.files.items[i].used = USED_NONE;
    output out = output_at(wanted->path);
    if (output_stream(&out)) print_report(out.stream, &wanted->found, REPORT_JSON);
    wanted->is_replaceable = out.target != NULL;
    return finish_output(run, &out, PV_OK);
}

/* Even the renaming can fail, and the report is then corrected. */
static pv_status commit_profile(job *run, report_request *wanted) {
    start_report(run, wanted);
    pv_status status = finish_output(run, &wanted->profile, PV_OK);
    run->kept = NULL;
    if (status != PV_OK && wanted->is_replaceable) write_report(run, wanted, false);
    return status;
}

pv_status finish_report(job *run, report_request *wanted, bool succeeded) {
    if (!wanted->path) return PV_OK;
    wanted->is_settled = true;
    if (!succeeded && summarise(&wanted->found).errors == 0) add_complaints(&wanted->found);
    pv_status status = write_report(run, wanted, succeeded);
    if (status == PV_OK && succeeded) status = commit_profile(run, wanted);
    else output_abandon(&wanted->profile);
    free_report(&wanted->found);
    return status;
}

pv_status save_report(job *run, const report *found, report_format format, const char *path) {
    output out = output_at(path);
    if (output_stream(&out)) print_report(out.stream, found, format);
    return finish_output(run, &out, PV_OK);
}

bool holds_profile(const char *path) {
    if (strcmp(path, "-") == 0 || status_of(path).kind != REGULAR_FILE) return false;
    job trial = {.threads = 1};
    start_job(&trial);
    pv_file_info info = {0};
    pv_profile *profile;
    load_profile(&trial, path, (pv_read_options){.info = &info}, &profile);
    pv_profile_free(profile);
    end_job(&trial);
    return info.format != PV_NO_FORMAT || is_archive(path);
}

void report_early_failure(report_request *wanted, const char *output_path) {
    if (!wanted->path || wanted->is_settled || is_the_output(wanted->path, output_path) || holds_profile(wanted->path))
        return;
    job printing = {0};
    add_complaints(&wanted->found);
    save_report(&printing, &wanted->found, REPORT_JSON, wanted->path);
    free_report(&wanted->found);
}
