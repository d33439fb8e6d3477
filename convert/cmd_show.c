#include "commands.h"
#include "inputs.h"
#include "sample_options.h"
#include "save.h"
#include "show.h"
#include "sum.h"
#include "terminal.h"

#include <sys/stat.h>

static const char usage[] = "Usage: profvet show [OPTION...] PATH\n\n"
                            "Prints what a profile holds. A directory stands for the sum of its files.\n"
                            "The options and the output are llvm-profdata's, and every failure exits with 1.\n";
static const char examples[] = "  profvet show --topn=10 app.profdata\n"
                               "  profvet show --function=parse --counts --ic-targets default.profraw\n"
                               "  profvet show --show-format=json app.afdo -o app.json\n";

enum { AS_TEXT = 1, AS_JSON, AS_YAML };

typedef struct show_request {
    show_options report;
    int format;
    word_list cutoffs;
    const char *output, *debug_info;
    input_options named;
} show_request;

typedef LIST(uint32_t) cutoff_list;

static const option common_options[] = {
    {.name = "output",
     .kind = OPTION_TEXT,
     .letter = 'o',
     .member = offsetof(show_request, output),
     .value_name = "FILE",
     .help = "default: standard output"},
    {.name = "all-functions",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.all_functions),
     .help = "list every function"},
    {.name = "function",
     .kind = OPTION_TEXT,
     .member = offsetof(show_request, report.function),
     .value_name = "NAME",
     .help = "list those whose names hold NAME; of samples, the one called so"},
    {.name = "topn",
     .kind = OPTION_NUMBER,
     .member = offsetof(show_request, report.top),
     .value_name = "N",
     .help = "the N hottest functions"},
    {.name = "hot-func-list",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.hot_functions),
     .help = "the functions that a compiler takes as hot"},
    {.name = "detailed-summary",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.detailed_summary),
     .help = "how many blocks make up each share of the counts"},
    {.name = "show-format",
     .kind = OPTION_CHOICE,
     .member = offsetof(show_request, format),
     .value_name = "text|json|yaml",
     .help = "JSON is for samples, and YAML for --debug-info"},
    {.name = "debug-info",
     .kind = OPTION_TEXT,
     .member = offsetof(show_request, debug_info),
     .value_name = "ELF",
     .help = "in place of a profile, the records in a program's debug info"},
    {.name = "memory", .kind = OPTION_UNSUPPORTED},
    {.name = "profiled-binary", .kind = OPTION_UNSUPPORTED},
    {.name = "max-debug-info-correlation-warnings", .kind = OPTION_UNSUPPORTED},
    {0},
};

static const option listing_options[] = {
    {.name = "counts",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.counts),
     .help = "the counters of the listed functions"},
    {.name = "ic-targets",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.values[PV_CALL_TARGET]),
     .help = "their indirect call targets"},
    {.name = "show-vtables",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.values[PV_VTABLE]),
     .help = "their vtables"},
    {.name = "memop-sizes",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.values[PV_MEMOP_SIZE]),
     .help = "their sizes for memcpy and the like"},
    {.name = "text",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.text),
     .help = "list them as a text profile, and nothing else"},
    {0},
};

static const option instr_options[] = {
    {.name = "detailed-summary-cutoffs",
     .kind = OPTION_WORDS,
     .member = offsetof(show_request, cutoffs),
     .value_name = "N,...",
     .help = "the shares of --detailed-summary, in millionths"},
    {.name = "covered",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.covered),
     .help = "only the names of the functions that ran"},
    {.name = "showcs",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.context_sensitive),
     .help = "the context-sensitive records in place of the others"},
    {.name = "value-cutoff",
     .kind = OPTION_NUMBER,
     .member = offsetof(show_request, report.value_cutoff),
     .value_name = "N",
     .help = "pass over functions whose counters are all below N"},
    {.name = "list-below-cutoff",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.list_below),
     .help = "list those instead"},
    {.name = "binary-ids",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.binary_ids),
     .help = "the build IDs"},
    {.name = "profile-version",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.profile_version),
     .help = "the format's version"},
    {.name = "temporal-profile-traces",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.traces),
     .help = "the order in which functions first ran"},
    {0},
};

static const option sampled_options[] = {
    {.name = "json",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.json),
     .help = "the same as --show-format=json"},
    {.name = "show-prof-sym-list",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.symbol_list),
     .help = "the symbol list"},
    {.name = "show-sec-info-only",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, report.sections_only),
     .help = "only the section table of an extbinary file"},
    {0},
};

static int compare_cutoffs(const void *left, const void *right) {
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

static bool parse_cutoffs(const word_list *words, cutoff_list *cutoffs) {
    for (size_t i = 0; i < words->count; i++) {
        for (char *rest = words->items[i]; rest;) {
            const char *word = strsep(&rest, ",");
            uint64_t cutoff;
            if (!parse_number(word, &cutoff) || cutoff > PV_CUTOFF_SCALE)
                return give_up("--detailed-summary-cutoffs has \"%s\", expected a whole number from 0 to %d", word,
                               PV_CUTOFF_SCALE);
            APPEND(cutoffs, (uint32_t)cutoff);
        }
    }
    if (cutoffs->count) qsort(cutoffs->items, cutoffs->count, sizeof *cutoffs->items, compare_cutoffs);
    return true;
}

static void note_idle(job *run, bool idle, const char *name, const char *use) {
    if (idle) warn_of_idle_option(run, name, use);
}

static bool suits_instr(job *run, const show_request *request, const cutoff_list *cutoffs, const pv_profile *profile) {
    const show_options *report = &request->report;
    if (report->json) return give_up("show prints JSON only for sample profiles; use profvet convert --to json");
    if (report->hot_functions && cutoffs->count && cutoffs->items[cutoffs->count - 1] < PV_HOT_CUTOFF)
        return give_up("--hot-func-list needs a cutoff of %d or more in --detailed-summary-cutoffs", PV_HOT_CUTOFF);
    warn_of_given_options(run, sampled_options, request, "sample profiles");
    note_idle(run, report->context_sensitive && !(pv_instr_flags(profile) & PV_INSTR_IR), "showcs",
              "IR-level profiles");
    note_idle(run, cutoffs->count && !report->detailed_summary && !report->hot_functions, "detailed-summary-cutoffs",
              "--detailed-summary");
    if (!report->all_functions && !report->function)
        warn_of_given_options(run, listing_options, request, "--all-functions and --function");
    return true;
}

static bool suits_samples(job *run, const show_request *request, const shown_profile *shown) {
    const show_options *report = &request->report;
    show_request rest = *request;
    /* What these ask for is always shown. */
    rest.report.counts = rest.report.values[PV_CALL_TARGET] = rest.report.values[PV_VTABLE] = false;
    warn_of_given_options(run, listing_options, &rest, "instrumentation profiles");
    warn_of_given_options(run, instr_options, &rest, "instrumentation profiles");
    if (report->sections_only) {
        note_idle(run, shown->file.format != PV_SAMPLE_EXTBINARY, "show-sec-info-only", "extbinary");
        return true;
    }
    size_t index;
    if (report->function && report->json) return give_up("JSON lists every function; leave out --function");
    if (report->function && !find_sampled_function(shown->profile, report->function, &index))
        caution("no function is called \"%s\"; give a whole name, or a context in its brackets", report->function);
    return true;
}

static pv_status print_report(job *run, const show_request *request, const shown_profile *shown, uint64_t input_size) {
    output file = output_at(request->output);
    if (!output_stream(&file)) return finish_output(run, &file, PV_OK);
    printer out = printer_for(file.stream, largest_output(run, input_size));
    pv_status status = PV_OK;
    if (pv_profile_family(shown->profile) == PV_INSTR) show_instr(&out, shown, &request->report);
    else if (!request->report.sections_only)
        status = show_samples(&out, shown, &request->report) ? PV_OK : PV_NO_MEMORY;
    else if (shown->file.format == PV_SAMPLE_EXTBINARY) show_sections(&out, shown->profile);
    return finish_output(run, &file, out.over ? refuse_large_output(run) : status);
}

static bool show_profile(job *run, const show_request *request, const cutoff_list *cutoffs, shown_profile shown,
                         uint64_t input_size) {
    const show_options *report = &request->report;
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
    if (!sampled || report->detailed_summary || report->hot_functions || report->top)
        status = flush_findings(run, pv_summary_new(shown.profile, &options, &summary));
    shown.summary = summary;
    if (status == PV_OK) status = print_report(run, request, &shown, input_size);
    pv_summary_free(summary);
    return status == PV_OK;
}

static bool spares(const input *file, const char *output_path) {
    return strcmp(output_path, "-") == 0 || !is_same_file(file, output_path) ||
           give_up("%s is the input, and the report would replace it", output_path);
}

/* Every warning comes before the report: clients join the streams, and take all that follows "Binary IDs:" for IDs. */
static bool show_inputs(job *run, const show_request *request, const cutoff_list *cutoffs, const input_list *inputs) {
    pv_profile *profile = NULL;
    pv_file_info file = {0};
    uint64_t size = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (!spares(&inputs->items[i], request->output)) return false;
        size += inputs->items[i].size;
    }
    bool ok;
    if (inputs->count == 1) {
        pv_read_options options = {.info = &file, .accept_implausible = true};
        ok = flush_findings(run, load_profile(run, inputs->items[0].path, options, &profile)) == PV_OK;
        size = run->buffer.size;
    } else {
        ok = load_sum(run, request->named.paths.items[0], false, &profile) == EXIT_DONE;
    }
    ok = ok && show_profile(run, request, cutoffs, (shown_profile){.profile = profile, .file = file}, size);
    pv_profile_free(profile);
    return ok;
}

static bool show_program(job *run, const show_request *request) {
    const show_options *report = &request->report;
    if (report->json) return give_up("--debug-info is shown as text or YAML, not as JSON");
    if (request->named.paths.count || request->named.lists.count)
        return give_up("show takes a profile or --debug-info, not both; merge --debug-info joins the two");
    struct stat program;
    if (stat(request->debug_info, &program) != 0) program = (struct stat){0}; /* opening it says why */
    input as_input = {.device = program.st_dev, .inode = program.st_ino};
    if (!spares(&as_input, request->output)) return false;
    warn_of_given_options(run, listing_options, request, "profiles");
    warn_of_given_options(run, instr_options, request, "profiles");
    note_idle(run, report->function, "function", "profiles");
    note_idle(run, report->top, "topn", "profiles");
    note_idle(run, report->hot_functions, "hot-func-list", "profiles");
    note_idle(run, report->sections_only, "show-sec-info-only", "profiles");
    flush_findings(run, PV_OK);
    output file = output_at(request->output);
    if (!output_stream(&file)) return finish_output(run, &file, PV_OK) == PV_OK;
    printer out = printer_for(file.stream, largest_output(run, (uint64_t)program.st_size));
    pv_status status = show_debug_info(&out, request->debug_info, report) ? PV_OK : PV_INVALID;
    return finish_output(run, &file, out.over ? refuse_large_output(run) : status) == PV_OK;
}

static bool settle_options(job *run, show_request *request) {
    show_options *report = &request->report;
    report->json |= request->format == AS_JSON;
    report->yaml = !report->json && request->format == AS_YAML;
    if (report->function && !*report->function) report->function = NULL;
    note_idle(run, report->function && report->all_functions, "function", "use without --all-functions");
    if (report->all_functions) report->function = NULL;
    if (!*request->output) return give_up("the output's name is empty");
    return !report->yaml || request->debug_info || give_up("show prints YAML only for --debug-info");
}

static bool gather(const input_options *named, input_list *inputs) {
    bool one_path = named->paths.count == 1 && named->lists.count == 0;
    return one_path ? gather_inputs(named, inputs) : gather_one_input(named, "show", inputs);
}

static bool show(job *run, show_request *request) {
    cutoff_list cutoffs = {0};
    input_list inputs = {0};
    start_job(run);
    bool ok = settle_options(run, request) && parse_cutoffs(&request->cutoffs, &cutoffs);
    if (ok && request->debug_info) ok = show_program(run, request);
    else if (ok) ok = gather(&request->named, &inputs) && show_inputs(run, request, &cutoffs, &inputs);
    end_job(run);
    free_inputs(&inputs);
    free(cutoffs.items);
    return ok;
}

int run_show(char *const *words, size_t count) {
    job run = {0};
    show_request request = {.output = "-"};
    const option_group groups[] = {
        {"Options", common_options, &request}, {NULL, family_options, &run},
        {NULL, list_option, &request.named},   {"Instrumentation profiles", listing_options, &request},
        {NULL, instr_options, &request},       {"Sample profiles", sampled_options, &request},
        {"Limits", limit_options, &run},       {0},
    };
    parse_result parsed =
        parse_command_line(&(command_line){"show", usage, examples, groups, &request.named.paths}, words, count);
    bool ok = parsed == SHOWED_HELP || (parsed == PARSED && show(&run, &request));
    free_option_values(groups);
    free_words(&request.named.paths);
    return ok ? EXIT_DONE : EXIT_FINDING;
}
