#include "commands/commands.h"
#include "commands/show/debug_info.h"
#include "commands/show/memory.h"
#include "commands/show/options.h"
#include "input/path_list.h"
#include "job/idle_options.h"
#include "job/load_sum.h"
#include "job/write_profile.h"
#include "os/paths.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

static const char usage[] = "Usage: profvet show [OPTION...] PATH\n\n"
                            "Prints what a profile holds. A directory, or -f LIST, stands for the sum of its files.\n"
                            "The options and the output are llvm-profdata's, and every failure exits with 1.\n";
static const char examples[] = "  profvet show --topn=10 app.profdata\n"
                               "  profvet show --function=parse --counts --ic-targets default.profraw\n"
                               "  profvet show --show-format=json app.afdo -o app.json\n";

static pv_status print_report(job *run, const show_request *request, const shown_profile *shown) {
    output file = output_at(request->output);
    if (!output_stream(&file)) return finish_output(run, &file, PV_OK);
    printer out = printer_for(file.stream, pv_expansion_allowance(run->context, pv_profile_input_size(shown->profile)));
    buffer_output(&out);
    if (pv_profile_family(shown->profile) == PV_INSTR) show_instr(&out, run->pool, shown, &request->report);
    else if (!request->report.sections_only) show_samples(&out, shown, &request->report);
    else if (shown->file.format == PV_SAMPLE_EXTBINARY) show_sections(&out, shown->profile);
    end_buffering(&out);
    return finish_output(run, &file, out.over ? refuse_large_output(run) : PV_OK);
}

static bool show_profile(job *run, const show_request *request, const cutoff_list *cutoffs, shown_profile shown) {
    const show_options *report = &request->report;
    warn_of_idle_correlation(run);
    if (request->memory || pv_profile_family(shown.profile) == PV_MEMPROF) return show_memory(run, request, &shown);
    bool sampled = pv_profile_family(shown.profile) == PV_SAMPLE;
    if (!(sampled ? suits_samples(run, request, &shown) : suits_instr(run, request, cutoffs, shown.profile)))
        return false;
    flush_findings(run, PV_OK);
    pv_summary_options options = {.size = sizeof options, .context_sensitive = report->context_sensitive};
    if (!sampled) {
        options.cutoffs = cutoffs->items;
        options.cutoff_count = cutoffs->count;
    }
    pv_summary *summary = NULL;
    pv_status status = PV_OK;
    if (report->detailed_summary || report->hot_functions || (sampled && report->top))
        status = flush_findings(run, pv_summary_new(shown.profile, &options, &summary));
    shown.summary = summary;
    if (status == PV_OK) status = print_report(run, request, &shown);
    pv_summary_free(summary);
    return status == PV_OK;
}

/* Every warning comes before the report: clients join the streams, and take all that follows "Binary IDs:" for IDs. */
static bool show_inputs(job *run, const show_request *request, const cutoff_list *cutoffs, const path_list *inputs) {
    pv_profile *profile = NULL;
    pv_file_info file = {0};
    bool ok;
    if (is_one_file(inputs)) {
        pv_read_options options = {.info = &file, .accept_implausible = true, .on_left_behind = discard_read_bytes};
        ok = flush_findings(run, load_profile(run, inputs->items[0].path, options, &profile)) == PV_OK;
    } else if (request->report.profile_version || request->report.sections_only) {
        return give_up("--%s needs one file, not the sum of a directory or list",
                       request->report.profile_version ? "profile-version" : "show-sec-info-only");
    } else {
        loaded_sum sum = load_sum_of(run, inputs, false);
        ok = sum.exit_code == EXIT_DONE;
        profile = sum.profile;
    }
    ok = ok && show_profile(run, request, cutoffs, (shown_profile){.profile = profile, .file = file});
    pv_profile_free(profile);
    return ok;
}

static bool show_program(job *run, const show_request *request) {
    const show_options *report = &request->report;
    if (report->json) return give_up("--debug-info is shown as text or YAML, not as JSON");
    if (request->named.paths.count || request->named.lists.count)
        return give_up("show takes a profile or --debug-info, not both; merge --debug-info joins the two");
    warn_of_count_options(run, request);
    flush_findings(run, PV_OK);
    output file = output_at(request->output);
    if (!output_stream(&file)) return finish_output(run, &file, PV_OK) == PV_OK;
    printer out = printer_for(file.stream, pv_expansion_allowance(run->context, status_of(request->debug_info).size));
    pv_status status = show_debug_records(run->context, &out, request->debug_info, report) ? PV_OK : PV_INVALID;
    return finish_output(run, &file, out.over ? refuse_large_output(run) : status) == PV_OK;
}

static bool gather(const path_options *named, path_list *inputs) {
    bool one_path = named->paths.count + named->lists.count == 1;
    return one_path ? gather_paths(named, inputs) : gather_one_path(named, "show", inputs);
}

static bool show(job *run, show_request *request) {
    cutoff_list cutoffs = {0};
    path_list inputs = {0};
    request->named.report_path = request->output;
    run->filter = &request->named.filter;
    start_job(run);
    bool ok = settle_show_options(run, request) && parse_cutoffs(&request->cutoffs, &cutoffs);
    if (ok && request->debug_info) ok = show_program(run, request);
    else if (ok)
        ok = gather(&request->named, &inputs) && open_binaries(run) && show_inputs(run, request, &cutoffs, &inputs);
    end_job(run);
    free_paths(&inputs);
    free(cutoffs.items);
    return ok;
}

int run_show(char *const *words, size_t count) {
    job run = {0};
    show_request request = {.output = "-"};
    const option_group groups[] = {
        {"Options", show_common_options, &request},
        {NULL, family_options, &run},
        {NULL, run_options, &run},
        {NULL, list_option, &request.named},
        {"Instrumentation profiles", show_listing_options, &request},
        {NULL, show_instr_options, &request},
        {"Sample profiles", show_sampled_options, &request},
        {"Memory profiles", show_memory_option, &request},
        {NULL, profiled_binary_option, &run.profiled},
        {"Limits", limit_options, &run},
        {0},
    };
    const command_line line = {"show", usage, examples, groups, &request.named.paths};
    parse_result parsed = parse_command_line(&line, words, count);
    bool ok = parsed == SHOWED_HELP || (parsed == PARSED && show(&run, &request));
    free_parsed(&line);
    return ok ? EXIT_DONE : EXIT_FINDING;
}
