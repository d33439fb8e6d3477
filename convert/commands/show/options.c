#include "commands/show/options.h"

#include "job/idle_options.h"
#include "print/terminal.h"
#include "util/numbers.h"
#include "util/sort.h"

enum { AS_TEXT = 1, AS_JSON, AS_YAML };

const option show_common_options[] = {
    {.name = "output",
     .kind = OPTION_TEXT,
     .letter = 'o',
     .member = offsetof(show_request, output),
     .value_name = "FILE",
     .file = WRITTEN_FILE,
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
     .help = "JSON is for samples, and YAML for --debug-info and --memory"},
    {.name = "debug-info",
     .kind = OPTION_TEXT,
     .member = offsetof(show_request, debug_info),
     .value_name = "BINARY",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "in place of a profile, the records in a program's debug info"},
    {.name = "fs-discriminator-pass", .kind = OPTION_UNSUPPORTED},
    {.name = "profile-isfs", .kind = OPTION_UNSUPPORTED},
    {.name = "max-debug-info-correlation-warnings", .kind = OPTION_UNSUPPORTED},
    {0},
};

const option show_listing_options[] = {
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

const option show_instr_options[] = {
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

const option show_sampled_options[] = {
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

const option show_memory_option[] = {
    {.name = "memory",
     .kind = OPTION_FLAG,
     .member = offsetof(show_request, memory),
     .help = "the memory profile of an indexed file, in place of its counts"},
    {0},
};

static int compare_cutoffs(const void *left, const void *right) {
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

bool parse_cutoffs(const word_list *words, cutoff_list *cutoffs) {
    for (size_t i = 0; i < words->count; i++) {
        for (char *rest = words->items[i]; rest;) {
            const char *word = cut_word(&rest, ",");
            uint64_t cutoff;
            if (!parse_number(word, &cutoff) || cutoff > PV_CUTOFF_SCALE)
                return give_up("--detailed-summary-cutoffs has \"%s\", expected a whole number from 0 to %d", word,
                               PV_CUTOFF_SCALE);
            APPEND(cutoffs, (uint32_t)cutoff);
        }
    }
    if (cutoffs->count) sort_items(cutoffs->items, cutoffs->count, sizeof *cutoffs->items, compare_cutoffs);
    return true;
}

bool suits_instr(job *run, const show_request *request, const cutoff_list *cutoffs, const pv_profile *profile) {
    const show_options *report = &request->report;
    if (report->json) return give_up("show prints JSON only for sample profiles; use profvet convert --to json");
    if (report->hot_functions && cutoffs->count && cutoffs->items[cutoffs->count - 1] < PV_HOT_CUTOFF)
        return give_up("--hot-func-list needs a cutoff of %d or more in --detailed-summary-cutoffs", PV_HOT_CUTOFF);
    warn_of_given_options(run, show_sampled_options, request, "sample profiles");
    warn_if_idle(run, report->context_sensitive && !(pv_instr_flags(profile) & PV_INSTR_IR), "showcs",
                 "IR-level profiles");
    warn_if_idle(run, cutoffs->count && !report->detailed_summary && !report->hot_functions, "detailed-summary-cutoffs",
                 "--detailed-summary");
    if (!report->all_functions && !report->function)
        warn_of_given_options(run, show_listing_options, request, "--all-functions and --function");
    return true;
}

bool suits_samples(job *run, const show_request *request, const shown_profile *shown) {
    const show_options *report = &request->report;
    show_request rest = *request;
    /* What these ask for is always shown. */
    rest.report.counts = rest.report.values[PV_CALL_TARGET] = rest.report.values[PV_VTABLE] = false;
    warn_of_given_options(run, show_listing_options, &rest, "instrumentation profiles");
    warn_of_given_options(run, show_instr_options, &rest, "instrumentation profiles");
    if (report->sections_only) {
        warn_if_idle(run, shown->file.format != PV_SAMPLE_EXTBINARY, "show-sec-info-only", "extbinary");
        return true;
    }
    size_t index;
    if (report->function && report->json) return give_up("JSON lists every function; leave out --function");
    if (report->function && !find_sampled_function(shown->profile, report->function, &index))
        caution("no function is called \"%s\"; give a whole name, or a context in its brackets", report->function);
    return true;
}

void warn_of_count_options(job *run, const show_request *request) {
    const char *use = request->debug_info ? "profiles" : "counts and samples";
    const show_options *report = &request->report;
    warn_of_given_options(run, show_listing_options, request, use);
    warn_of_given_options(run, show_instr_options, request, use);
    warn_if_idle(run, report->function, "function", use);
    warn_if_idle(run, report->top, "topn", use);
    warn_if_idle(run, report->hot_functions, "hot-func-list", use);
    warn_if_idle(run, report->sections_only, "show-sec-info-only", use);
}

bool settle_show_options(job *run, show_request *request) {
    show_options *report = &request->report;
    report->json |= request->format == AS_JSON;
    report->yaml = !report->json && request->format == AS_YAML;
    if (report->function && !*report->function) report->function = NULL;
    warn_if_idle(run, report->function && report->all_functions, "function", "use without --all-functions");
    if (report->all_functions) report->function = NULL;
    return !report->yaml || request->debug_info || request->memory ||
           give_up("show prints YAML only for --debug-info and --memory");
}
