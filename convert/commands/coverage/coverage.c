/* export and report, which differ only in what they write. */
#include "commands/commands.h"
#include "commands/coverage/choose_files.h"
#include "commands/coverage/load.h"
#include "commands/coverage/thresholds.h"
#include "input/plain_path.h"
#include "job/text_output.h"
#include "job/write_profile.h"
#include "util/exit_codes.h"

static pv_status write_coverage(job *run, const coverage_request *request, const pv_coverage *coverage,
                                const file_indexes *files) {
    static const size_t no_files[1];
    char *here = current_directory();
    char *root = path_from(here, string_of(request->source_root ? request->source_root : "."));
    pv_coverage_write_options options = write_options_for(request);
    options.files = files->count ? files->items : no_files;
    options.file_count = files->count;
    options.source_root = string_of(root);
    text_output out = {.file = output_at(request->output_path)};
    (void)output_stream(&out.file); /* a report of no files may have no bytes, and still replaces an older one */
    /* The other formats escape all that could act on a terminal. */
    pv_status status = options.format == PV_COVERAGE_LCOV
                           ? pv_coverage_write(coverage, &options, write_text, &out)
                           : pv_coverage_write(coverage, &options, output_write, &out.file);
    status = finish_output(run, &out.file, status);
    free(out.line.items);
    free(root);
    free(here);
    return status;
}

static pv_coverage_summary totals_of(const pv_coverage *coverage, const file_indexes *files) {
    pv_coverage_summary totals = {0};
    pv_coverage_file file;
    for (size_t i = 0; i < files->count && pv_coverage_file_at(coverage, files->items[i], &file); i++)
        pv_coverage_summary_add(&totals, &file.summary);
    return totals;
}

static int run_job(job *run, const coverage_request *request, const file_chooser *chooser, const thresholds *least) {
    start_job(run);
    warn_of_idle_coverage_options(run, request);
    flush_findings(run, PV_OK);
    pv_coverage *coverage;
    int code = load_coverage(run, &request->inputs, &coverage);
    if (code == EXIT_DONE) {
        file_indexes files = choose_files(run, chooser, coverage);
        pv_coverage_summary totals = totals_of(coverage, &files);
        code = exit_code_for(write_coverage(run, request, coverage, &files));
        if (code == EXIT_DONE && !meets_thresholds(run, least, &totals)) code = EXIT_FINDING;
        free(files.items);
    }
    pv_coverage_free(coverage);
    end_job(run);
    return code;
}

static int run_coverage(coverage_command command, char *const *words, size_t count) {
    job run = {0};
    coverage_request request = {.command = command};
    file_chooser chooser = {0};
    thresholds least = {0};
    parse_result parsed = parse_coverage_request(&request, &run, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED && parse_thresholds(&request.thresholds, &least) && prepare_chooser(&request.files, &chooser))
        code = run_job(&run, &request, &chooser, &least);
    free_chooser(&chooser);
    free_coverage_request(&request, &run);
    return code;
}

int run_export(char *const *words, size_t count) { return run_coverage(EXPORT_COMMAND, words, count); }
int run_report(char *const *words, size_t count) { return run_coverage(REPORT_COMMAND, words, count); }
