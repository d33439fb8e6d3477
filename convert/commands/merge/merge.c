#include "commands/commands.h"
#include "commands/merge/chosen_inputs.h"
#include "commands/merge/raw_option.h"
#include "commands/merge/supplement_option.h"
#include "commands/transform/transform.h"
#include "job/idle_options.h"
#include "job/memprof_options.h"
#include "print/bounded_output.h"
#include "print/escape.h"
#include "print/terminal.h"
#include "util/exit_codes.h"
#include "util/profile_access.h"

static const char usage[] = "Usage: profvet merge [OPTION...] PATH... -o OUT\n\n"
                            "Adds up profiles of any versions and formats. A PATH is a file, a directory, - or @FILE.\n"
                            "The syntax is llvm-profdata's, and every failure exits with 1.\n";
static const char examples[] = "  profvet merge -sparse profiles/ -o coverage.profdata\n"
                               "  profvet merge --llvm 16 a.profraw --weighted-input=3,b.profdata -o app.profdata\n"
                               "  profvet merge --consume profiles/ --built-by build/ -o sum.profdata\n";

/* What llvm-profdata keeps of a value site, in text too. */
enum { LLVM_SITE_VALUES = 255 };
/* The indexed version of --write-prev-version, in releases 19 to 22. */
enum { PREVIOUS_INDEXED_VERSION = 11, FIRST_WITH_PREVIOUS_VERSION = 18 };

enum { AS_BINARY = 1, AS_EXTBINARY, AS_COMPBINARY, AS_GCOV, AS_TEXT };

typedef struct merge_request {
    int encoding;
    bool raw, sparse, keep_vtable_symbols, previous_version, allow_loss, lists_inputs, consumes;
    build_choice builds;
    path_options named;
    merge_policy policy;
    report_request report;
    supplement_request supplement;
    memprof_options memprof;
    transform change;
    save_options save;
} merge_request;

static const option encoding_options[] = {
    {.name = "text",
     .kind = OPTION_SELECT,
     .member = offsetof(merge_request, encoding),
     .least = AS_TEXT,
     .help = "write text"},
    {.name = "binary",
     .kind = OPTION_SELECT,
     .member = offsetof(merge_request, encoding),
     .least = AS_BINARY,
     .help = "write indexed, or for samples plain binary"},
    {.name = "extbinary",
     .kind = OPTION_SELECT,
     .member = offsetof(merge_request, encoding),
     .least = AS_EXTBINARY,
     .help = "write indexed, or for samples extbinary (default)"},
    {.name = "compbinary",
     .kind = OPTION_SELECT,
     .member = offsetof(merge_request, encoding),
     .least = AS_COMPBINARY,
     .help = "write samples as compact binary"},
    {.name = "gcc",
     .kind = OPTION_SELECT,
     .member = offsetof(merge_request, encoding),
     .least = AS_GCOV,
     .help = "write samples in GCC's format"},
    {.name = "allow-loss",
     .kind = OPTION_FLAG,
     .member = offsetof(merge_request, allow_loss),
     .help = "write a sample format that lacks the contexts, probes or GUIDs"},
    {0},
};

static const option listing_option[] = {
    {.name = "dump-input-file-list",
     .kind = OPTION_FLAG,
     .member = offsetof(merge_request, lists_inputs),
     .help = "print each input as WEIGHT,PATH, and merge nothing"},
    {0},
};

static const option instr_options[] = {
    {.name = "sparse",
     .kind = OPTION_FLAG,
     .member = offsetof(merge_request, sparse),
     .help = "leave out functions that never ran"},
    {.name = "keep-vtable-symbols",
     .kind = OPTION_FLAG,
     .member = offsetof(merge_request, keep_vtable_symbols),
     .help = "keep the names of vtables"},
    {.name = "write-prev-version",
     .kind = OPTION_FLAG,
     .member = offsetof(merge_request, previous_version),
     .help = "write indexed v11, unless --llvm asks for an older one"},
    {0},
};

static const option unsupported_options[] = {
    {.name = "memprof-random-hotness", .kind = OPTION_UNSUPPORTED},
    {.name = "memprof-random-hotness-seed", .kind = OPTION_UNSUPPORTED},
    {.name = "profile-summary-contextless", .kind = OPTION_UNSUPPORTED},
    {.name = "profile-summary-cutoff-hot", .kind = OPTION_UNSUPPORTED},
    {.name = "profile-summary-hot-count", .kind = OPTION_UNSUPPORTED},
    {.name = "profile-symbol-list-cutoff", .kind = OPTION_UNSUPPORTED},
    {0},
};

static pv_format format_for(int encoding, pv_family family, uint64_t release) {
    if (!encoding && release && release < FIRST_WITH_EXTBINARY) encoding = AS_BINARY;
    switch (encoding) {
    case AS_TEXT: return text_format_of(family);
    case AS_COMPBINARY: return PV_SAMPLE_COMPACT;
    case AS_GCOV: return PV_SAMPLE_GCOV;
    case AS_BINARY: return family == PV_SAMPLE ? PV_SAMPLE_BINARY : PV_INDEXED;
    default: return family == PV_SAMPLE ? PV_SAMPLE_EXTBINARY : PV_INDEXED;
    }
}

/* Other losses are warnings, but after these a compiler would misread all that is left. */
static bool changes_meaning(pv_format format, const pv_profile *sum) {
    if (format != PV_SAMPLE_BINARY && format != PV_SAMPLE_COMPACT && format != PV_SAMPLE_GCOV) return false;
    uint64_t lost = PV_SAMPLE_CONTEXTS | PV_SAMPLE_PROBES | (format == PV_SAMPLE_COMPACT ? 0 : PV_SAMPLE_MD5);
    return (pv_sample_flags(sum) & lost) != 0;
}

static bool save_sum(job *run, merge_request *request, pv_profile *sum) {
    warn_of_idle_correlation(run);
    if (pv_profile_family(sum) == PV_SAMPLE) {
        warn_of_given_options(run, instr_options, request, "instrumentation profiles");
        warn_of_given_options(run, trace_options, &request->policy, "instrumentation profiles");
    }
    if (!request->supplement.samples)
        warn_of_given_options(run, supplement_options, &request->supplement, "--supplement-instr-with-sample");
    pv_status status = settle_names(run, &request->change, sum);
    if (status == PV_OK) status = supplement(run, &request->supplement, sum);
    if (status == PV_OK) status = reshape(run, &request->change, sum);
    if (status == PV_OK && request->sparse) status = pv_profile_drop_unused(sum);
    if (status == PV_OK && pv_profile_function_count(sum) == 0 && !has_memory(sum))
        add_finding(&run->findings, PV_R_EMPTY_PROFILE, NULL, "the result has 0 functions");
    if (flush_findings(run, status) != PV_OK) return false;
    pv_format format = format_for(request->encoding, pv_profile_family(sum), run->llvm_release);
    pv_write_options options = {
        .format = format,
        .allow_loss = request->allow_loss || (!request->consumes && !changes_meaning(format, sum)),
        .drop_vtable_counts = format == PV_SAMPLE_EXTBINARY && !request->change.sample.vtables,
        .drop_vtable_names = !request->keep_vtable_symbols,
        .max_site_values = LLVM_SITE_VALUES,
        .memprof_hint_fields = !request->consumes,
    };
    apply_memprof_options(run, &request->memprof, sum, &options);
    bool reads_previous = !run->llvm_release || run->llvm_release >= FIRST_WITH_PREVIOUS_VERSION;
    if (request->previous_version && options.format == PV_INDEXED && !request->save.format_version && reads_previous)
        request->save.format_version = PREVIOUS_INDEXED_VERSION;
    return save_transformed(run, &request->change, sum, &request->save, options) == PV_OK;
}

static const char *first_given(const option *table, const void *values) {
    for (const option *row = table; row->name; row++)
        if (is_given(row, values)) return row->name;
    return NULL;
}

/* These drop or change counts, and would change the older sum again with each run. */
static bool suits_consuming(const merge_request *request) {
    const sample_options *sample = &request->change.sample;
    const char *given[] = {
        first_given(filter_options, &request->change.filter),
        first_given(remapping_option, &request->change),
        first_given(reshaping_options, &request->change),
        first_given(supplement_options, &request->supplement),
        request->policy.salvage ? "salvage" : NULL,
        request->allow_loss ? "allow-loss" : NULL,
        request->encoding == AS_COMPBINARY ? "compbinary" : NULL,
        request->encoding == AS_GCOV ? "gcc" : NULL,
        sample->use_md5 ? "use-md5" : NULL,
        sample->drop_symbol_list ? "drop-profile-symbol-list" : NULL,
        sample->last_pass ? "fs-discriminator-pass" : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (given[i])
            return give_up("--consume does not go with --%s, with which the output would not hold the inputs whole; "
                           "apply it to the finished sum",
                           given[i]);
    return true;
}

static bool run_job(job *run, merge_request *request, const path_list *inputs, consumer *consuming) {
    start_job(run);
    start_report(run, &request->report);
    output *held = &request->report.profile;
    if (consuming) {
        /* The journal comes between the writing and the commit. With nothing to add, there is nothing to commit. */
        *held = (output){.path = request->save.path, .sealed = true};
        request->save.held = held;
    }
    pv_profile *sum = NULL;
    bool ok = load_transform(run, &request->change) == PV_OK &&
              add_chosen_inputs((input_choice){run, &request->builds, consuming}, request->policy, inputs,
                                request->save.path, &request->report, &sum);
    if (ok && sum) ok = save_sum(run, request, sum) && (!consuming || record_sum(consuming, run, held));
    pv_profile_free(sum);
    if (consuming && !request->report.path) ok = finish_output(run, held, ok ? PV_OK : PV_REFUSED) == PV_OK;
    ok = finish_report(run, &request->report, ok) == PV_OK && ok;
    end_job(run);
    return ok;
}

static bool merge(job *run, merge_request *request) {
    path_list inputs = {0};
    consumer state = {0};
    consumer *consuming = request->consumes ? &state : NULL;
    request->named.may_find_none = true; /* a failure that the report tells of */
    request->named.may_vanish = request->consumes;
    bool ok = prepare_saving(run, &request->save, request->encoding == AS_TEXT) && check_transform(&request->change) &&
              check_merge_policy(&request->policy) &&
              (!consuming ||
               (suits_consuming(request) && begin_consuming(consuming, request->save.path, &request->named.filter))) &&
              gather_paths(&request->named, &inputs) && can_supplement(&request->supplement, &inputs) &&
              prepare_report(&request->report, &inputs, &request->save) && run_job(run, request, &inputs, consuming);
    if (consuming) ok = end_consuming(consuming) && ok;
    if (!ok) report_early_failure(&request->report, request->save.path);
    free_builds(&request->builds);
    free_transform(&request->change);
    free_paths(&inputs);
    return ok;
}

static bool list_inputs(const merge_request *request) {
    path_list inputs = {0};
    bool ok = gather_paths(&request->named, &inputs);
    printer out = printer_for(stdout, UINT64_MAX);
    for (size_t i = 0; ok && i < inputs.count; i++) {
        put_format(&out, "%" PRIu64 ",", inputs.items[i].weight);
        pv_string path = string_of(inputs.items[i].path);
        if (find_text(path, "\n")) print_escaped(stdout, path); /* or it would read as two entries */
        else put_name(&out, path);
        put_text(&out, "\n");
    }
    free_paths(&inputs);
    return ok;
}

int run_merge(char *const *words, size_t count) {
    job run = {0};
    merge_request request = {0};
    const option_group groups[] = {
        {"Inputs", list_option, &request.named},
        {NULL, weighted_input_option, &request.named},
        {NULL, built_by_option, &request.builds},
        {NULL, consume_option, &request.consumes},
        {NULL, listing_option, &request},
        {NULL, family_options, &run},
        {NULL, run_options, &run},
        {NULL, merge_policy_options, &request.policy},
        {NULL, trace_options, &request.policy},
        {"Output", save_option_table, &request.save},
        {NULL, report_option, &request.report},
        {NULL, release_option, &run},
        {NULL, encoding_options, &request},
        {NULL, remapping_option, &request.change},
        {NULL, filter_options, &request.change.filter},
        {"Instrumentation profiles", instr_options, &request},
        {NULL, raw_option, &request.raw},
        {NULL, supplement_options, &request.supplement},
        {"Correlated profiles", correlation_options, &run.correlation},
        {"Memory profiles", profiled_binary_option, &run.profiled},
        {NULL, memprof_option_table, &request.memprof},
        {"Sample profiles", sample_option_table, &request.change.sample},
        {NULL, reshaping_options, &request.change},
        {"Limits", limit_options, &run},
        {NULL, unsupported_options, NULL},
        {0},
    };
    const command_line line = {"merge", usage, examples, groups, &request.named.paths};
    parse_result parsed = parse_command_line(&line, words, count);
    bool ok = parsed == SHOWED_HELP;
    if (parsed == PARSED && request.raw) ok = merge_raw(words, count);
    else if (parsed == PARSED) ok = request.lists_inputs ? list_inputs(&request) : merge(&run, &request);
    free_parsed(&line);
    return ok ? EXIT_DONE : EXIT_FINDING;
}
