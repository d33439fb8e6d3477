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

bool prepare_report(report_request *wanted, const path_list *inputs, save_options *save) {
    if (!wanted->path) return true;
    save->held = &wanted->profile;
    outlive_closed_pipes();
    char *place = full_path(wanted->path);
    if (!place) return give_up("%s: cannot write the report: %s", wanted->path, strerror(errno));
    char *output_place = full_path(save->path);
    bool clashes = output_place && strcmp(place, output_place) == 0 && strcmp(place, "/dev/null") != 0;
    for (size_t i = 0; i < inputs->count; i++) clashes |= is_same_file(&inputs->items[i], wanted->path);
    free(place);
    free(output_place);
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
    pv_status status = write_report(run, wanted, succeeded);
    if (status == PV_OK && succeeded) status = commit_profile(run, wanted);
    else output_abandon(&wanted->profile);
    free_report(&wanted->found);
    return status;
}
