#include "print/overlap.h"
#include "commands/commands.h"
#include "job/profile_pair.h"
#include "job/write_profile.h"
#include "print/terminal.h"
#include "util/exit_codes.h"
#include "util/function_name.h"
#include "util/numbers.h"
#include "util/profile_access.h"

static const char usage[] =
    "Usage: profvet overlap [OPTION...] BASE TEST\n\n"
    "Says how alike two profiles of one kind are, as llvm-profdata does. A directory stands for the sum of its files.\n"
    "Exits with 0 whatever differs; profvet check --baseline has thresholds.\n";
static const char examples[] = "  profvet overlap --function=parse pgo/app.profdata fresh.profdata\n"
                               "  profvet overlap --similarity-cutoff=800000 old.afdo new.afdo\n";

static const option own_options[] = {
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     .member = offsetof(overlap_options, output),
     .value_name = "OUT",
     .file = WRITTEN_FILE,
     .help = "the file for the report (default: standard output)"},
    {.name = "cs",
     .kind = OPTION_FLAG,
     .member = offsetof(overlap_options, context_sensitive),
     .help = "IR-level: take shares of the context-sensitive counts"},
    {.name = "function",
     .kind = OPTION_TEXT,
     .member = offsetof(overlap_options, function),
     .value_name = "TEXT",
     .help = "detail each function or context whose name contains TEXT"},
    {.name = "value-cutoff",
     .kind = OPTION_NUMBER,
     .member = offsetof(overlap_options, value_cutoff),
     .value_name = "N",
     .help = "detail each function that has a count of at least N in TEST"},
    {.name = "similarity-cutoff",
     .kind = OPTION_NUMBER,
     .member = offsetof(overlap_options, similarity_cutoff),
     .value_name = "N",
     .help = "samples: detail each function less than N millionths similar"},
    {.name = "fs-discriminator-pass", .kind = OPTION_UNSUPPORTED},
    {.name = "profile-isfs", .kind = OPTION_UNSUPPORTED},
    {0},
};

static void name_idle_options(const overlap_options *options, const pv_profile *profile) {
    if (options->context_sensitive && !(pv_instr_flags(profile) & PV_INSTR_IR))
        caution("--cs has no effect: it is for IR-level profiles, and these are %s", pv_profile_kind(profile));
    if (options->similarity_cutoff && pv_profile_family(profile) != PV_SAMPLE)
        caution("--similarity-cutoff has no effect: it is for sample profiles, and these are %s",
                pv_profile_kind(profile));
}

/* --function spells out every context, and contexts can be far larger than the files that hold them. */
static bool can_search(profile_pair *pair) {
    uint64_t bytes = 0;
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pv_profile_function_count(pair->profile[side]); i++)
            bytes = saturating_sum(bytes, unspelled_function(pair->profile[side], i).name.size);
    if (bytes <= pv_expansion_allowance(pair->run.context, pair->input_size)) return true;
    add_finding(&pair->run.findings, PV_R_LIMIT, NULL,
                "--function would search names of more than %" PRIu64
                " times the size of the inputs (limit max-expansion)",
                pv_context_limits(pair->run.context)->expansion);
    return false;
}

static pv_status report(profile_pair *pair, const overlap_options *options) {
    const pv_profile *telling = pair->profile[pv_profile_function_count(pair->profile[BASE]) ? BASE : NEW];
    name_idle_options(options, telling);
    if (has_memory(pair->profile[BASE]) || has_memory(pair->profile[NEW]))
        caution("overlap compares only counts; profvet diff also compares memory profiles");
    output file = output_at(options->output);
    if (!output_stream(&file)) return finish_output(&pair->run, &file, PV_OK);
    printer out = printer_for(file.stream, pv_expansion_allowance(pair->run.context, pair->input_size));
    overlap_report shown = {
        &out, options, {pair->profile[BASE], pair->profile[NEW]}, {pair->path[BASE], pair->path[NEW]}};
    pv_status status = PV_OVER_LIMIT;
    if (pv_profile_family(telling) != PV_SAMPLE) status = print_instr_overlap(&shown);
    else if (!options->function || can_search(pair)) status = print_sample_overlap(&shown);
    return finish_output(&pair->run, &file, out.over ? refuse_large_output(&pair->run) : status);
}

int run_overlap(char *const *words, size_t count) {
    static const pair_command command = {"overlap", "BASE and TEST", usage, examples, own_options, false};
    overlap_options options = {.output = "-", .value_cutoff = UINT64_MAX};
    profile_pair pair = {0};
    parse_result parsed = parse_pair(&command, &options, words, count, &pair);
    for (size_t side = 0; side < SIDES; side++) pair.named[side].report_path = options.output;
    bool done = parsed == PARSED ? load_pair(&pair, ONE_KIND) == EXIT_DONE && report(&pair, &options) == PV_OK
                                 : parsed == SHOWED_HELP;
    free_pair(&pair);
    return done ? EXIT_DONE : EXIT_FINDING;
}
