#include "commands/coverage/request.h"

#include "commands/commands.h"
#include "job/bad_budget.h"
#include "job/idle_options.h"
#include "print/terminal.h"

static const char export_usage[] =
    "Usage: profvet export --instr-profile PATH [OPTION...] BINARY [SOURCE...]\n\n"
    "Writes source coverage as llvm-cov's JSON, as lcov or as Cobertura. The syntax and the numbers are llvm-cov's.\n"
    "A PATH is any profile, raw ones too, or a directory or an archive of them.\n";
static const char export_examples[] =
    "  profvet export --instr-profile profiles/ build/app --format lcov -o coverage.info\n"
    "  profvet export --instr-profile profiles/ build/ --format cobertura --fail-under lines=80 -o coverage.xml\n";
static const char report_usage[] = "Usage: profvet report --instr-profile PATH [OPTION...] BINARY [SOURCE...]\n\n"
                                   "Prints a table of source coverage. The syntax and the numbers are llvm-cov's.\n"
                                   "A PATH is any profile, raw ones too, or a directory or an archive of them.\n";
static const char report_examples[] = "  profvet report --instr-profile default.profraw build/app\n"
                                      "  profvet report --instr-profile profiles/ build/app --show-functions src/\n";

static const option profile_options[] = {
    {.name = "instr-profile",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, inputs.profiles.paths),
     .value_name = "PATH",
     .help = "add up these profiles (repeatable)"},
    {.name = "empty-profile",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, inputs.no_profile),
     .help = "take every count as 0, for a baseline"},
    {0},
};

/* Those of correlation_options that do not mean something else to llvm-cov. */
static const option correlated_options[] = {
    {.name = "binary-file",
     .kind = OPTION_WORDS,
     .member = offsetof(correlation, binary_files),
     .value_name = "FILE",
     .file = READ_FILE,
     .help = "has the records of a build with -profile-correlate=binary"},
    {.name = "debug-info",
     .kind = OPTION_WORDS,
     .member = offsetof(correlation, debug_files),
     .value_name = "FILE",
     .file = READ_FILE,
     .help = "likewise for -profile-correlate=debug-info"},
    {0},
};

static const option binary_options[] = {
    {.name = "object",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, inputs.objects),
     .value_name = "BINARY",
     .help = "another binary, or a directory of them (repeatable)"},
    {.name = "arch",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, inputs.architectures),
     .value_name = "NAME",
     .help = "the slice of universal files: once for all, or once for each"},
    {.name = "debug-file-directory",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, inputs.debug_directories),
     .value_name = "DIR",
     .help = "find the profile's other binaries under DIR/.build-id"},
    {.name = "check-binary-ids",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, inputs.needs_every_build),
     .help = "fail if the profile has a build ID that no binary has"},
    {.name = "debuginfod", .kind = OPTION_FLAG, .member = offsetof(coverage_request, inputs.asks_debuginfod)},
    {.name = "max-bad",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, inputs.max_bad),
     .value_name = "N|P%",
     .help = "leave out this many bad profiles, objects and mapping records"},
    {0},
};

static const option source_options[] = {
    {.name = "sources",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, files.sources),
     .value_name = "SOURCE...",
     .help = "report only on the files and directories that follow"},
    {.name = "ignore-filename-regex",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, files.ignored),
     .value_name = "REGEX",
     .may_be_empty = true,
     .help = "leave out the files whose paths match (repeatable)"},
    {.name = "path-equivalence",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, files.equivalences),
     .value_name = "FROM,TO",
     .help = "a SOURCE under TO is the recorded file under FROM (repeatable)"},
    {.name = "compilation-dir",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, inputs.compilation_dir),
     .value_name = "DIR",
     .may_be_empty = true,
     .help = "what recorded relative paths are joined to"},
    {.name = "remap-path",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, inputs.path_changes),
     .value_name = "OLD=NEW",
     .help = "write paths under OLD as under NEW (repeatable)"},
    {0},
};

static const option output_options[] = {
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, output_path),
     .value_name = "OUT",
     .file = WRITTEN_FILE,
     .help = "write this file, whole or not at all (default: standard output)"},
    {.name = "fail-under",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, thresholds),
     .value_name = "MEASURE=P,...",
     .help = "exit with 1 below P% of lines, functions, instantiations, regions, branches or mcdc"},
    {0},
};

static const option export_options[] = {
    {.name = "format",
     .kind = OPTION_CHOICE,
     .member = offsetof(coverage_request, format),
     .value_name = "text|lcov|cobertura",
     .help = "text is llvm-cov's JSON (default)"},
    {.name = "summary-only",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, summary_only),
     .help = "write only each file's totals"},
    {.name = "skip-functions",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, skips_functions),
     .help = "leave out the list of functions"},
    {.name = "skip-branches",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, skips_branches),
     .help = "leave branches out of lcov and Cobertura"},
    {.name = "skip-expansions",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, skips_expansions),
     .help = "leave macro expansions out of JSON"},
    {.name = "unify-instantiations",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, unifies),
     .help = "add up a template's branches (default: true)"},
    {.name = "source-root",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, source_root),
     .value_name = "DIR",
     .help = "Cobertura's paths are relative to it (default: the current directory)"},
    {0},
};

static const option report_options[] = {
    {.name = "show-functions",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, shows_functions),
     .help = "a row for each function"},
    {.name = "show-region-summary",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, shows_regions),
     .help = "columns for regions (default: true)"},
    {.name = "show-branch-summary",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, shows_branches),
     .help = "columns for branches (default: true)"},
    {.name = "show-instantiation-summary",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, shows_instantiations),
     .help = "columns for instantiations"},
    {.name = "show-mcdc-summary",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, shows_conditions),
     .help = "columns for MC/DC"},
    {.name = "use-color",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, in_colour),
     .help = "colour the percentages (default: on a terminal)"},
    {.name = "Xdemangler",
     .kind = OPTION_WORDS,
     .member = offsetof(coverage_request, demangler),
     .value_name = "ANY",
     .help = "show C++ and Rust names as in the source; no program is run"},
    {0},
};

/* llvm-cov's commands take many of each other's options, and callers pass one list to both. */
static const option unused_by_export[] = {
    {.name = "show-region-summary", .kind = OPTION_FLAG, .member = offsetof(coverage_request, shows_regions)},
    {.name = "show-branch-summary", .kind = OPTION_FLAG, .member = offsetof(coverage_request, shows_branches)},
    {.name = "show-instantiation-summary",
     .kind = OPTION_FLAG,
     .member = offsetof(coverage_request, shows_instantiations)},
    {.name = "show-mcdc-summary", .kind = OPTION_FLAG, .member = offsetof(coverage_request, shows_conditions)},
    {.name = "use-color", .kind = OPTION_FLAG, .member = offsetof(coverage_request, in_colour)},
    {.name = "Xdemangler", .kind = OPTION_WORDS, .member = offsetof(coverage_request, demangler), .value_name = "ANY"},
    {0},
};

static const option unused_by_report[] = {
    {.name = "format", .kind = OPTION_CHOICE, .member = offsetof(coverage_request, format), .value_name = "text"},
    {.name = "summary-only", .kind = OPTION_FLAG, .member = offsetof(coverage_request, summary_only)},
    {0},
};

static const option colour_alias[] = {
    {.name = "color", .kind = OPTION_FLAG, .member = offsetof(coverage_request, in_colour)},
    {0},
};

static const option function_filters[] = {
    {.name = "name",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[0]),
     .value_name = "NAME"},
    {.name = "name-allowlist",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[1]),
     .value_name = "FILE"},
    {.name = "name-regex",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[2]),
     .value_name = "REGEX"},
    {.name = "line-coverage-gt",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[3]),
     .value_name = "P"},
    {.name = "line-coverage-lt",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[4]),
     .value_name = "P"},
    {.name = "region-coverage-gt",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[5]),
     .value_name = "P"},
    {.name = "region-coverage-lt",
     .kind = OPTION_TEXT,
     .member = offsetof(coverage_request, function_filters[6]),
     .value_name = "P"},
    {0},
};

static const option log_options[] = {
    {.name = "no-warn",
     .letter = 'W',
     .kind = OPTION_FLAG,
     .member = offsetof(job, log.hides_warnings),
     .help = "print no warnings"},
    {0},
};

enum { MOST_GROUPS = 16 };

typedef struct syntax {
    option_group groups[MOST_GROUPS];
    command_line line;
} syntax;

/* The operands are sources, once the first has been taken for a binary. */
static void describe_syntax(coverage_request *request, job *run, word_list *operands, syntax *self) {
    bool exports = request->command == EXPORT_COMMAND;
    *self = (syntax){{
                         {"Profiles", profile_options, request},
                         {NULL, name_filter_options(), &request->inputs.profiles},
                         {NULL, correlated_options, &run->correlation},
                         {"Binaries", binary_options, request},
                         {"Source files", source_options, request},
                         {"Output", output_options, request},
                         {NULL, exports ? export_options : report_options, request},
                         {NULL, exports ? unused_by_export : unused_by_report, request},
                         {NULL, colour_alias, request},
                         {NULL, function_filters, request},
                         {"Running", run_options, run},
                         {NULL, log_options, run},
                         {"Limits", limit_options, run},
                     },
                     {exports ? "export" : "report", exports ? export_usage : report_usage,
                      exports ? export_examples : report_examples, self->groups, operands}};
}

static bool is_option_word(const char *word, const char *name) {
    return word[0] == '-' && strcmp(word + (word[1] == '-' ? 2 : 1), name) == 0;
}

static bool asks_for_html(char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_option_word(words[i], "format=html") ||
            (is_option_word(words[i], "format") && i + 1 < count && strcmp(words[i + 1], "html") == 0))
            return true;
    return false;
}

void refuse_annotated_source(void) {
    complain(
        "profvet does not show annotated source, as text or as HTML. For HTML, write lcov and give that to genhtml: "
        "profvet export --format lcov --instr-profile PATH BINARY -o coverage.info && genhtml coverage.info -o html");
}

static bool vet_inputs(const coverage_inputs *inputs) {
    if (inputs->asks_debuginfod)
        return give_up("profvet fetches nothing, so it has no --debuginfod; name the binaries, or use "
                       "--debug-file-directory");
    if (inputs->no_profile == (inputs->profiles.paths.count > 0))
        return give_up("give either --instr-profile PATH or --empty-profile");
    if (inputs->objects.count == 0 && inputs->debug_directories.count == 0)
        return give_up("no binary was given; name the instrumented program, and any others with --object");
    if (inputs->architectures.count > 1 && inputs->architectures.count != inputs->objects.count)
        return give_up("--arch was given %zu times for %zu binar%s; give it once for all, or once for each",
                       inputs->architectures.count, inputs->objects.count, inputs->objects.count == 1 ? "y" : "ies");
    return !inputs->max_bad || judge_value("max-bad", inputs->max_bad, vet_bad_budget(inputs->max_bad));
}

static void put_first(word_list *words, const char *word) {
    char *copy = copy_text(word);
    APPEND(words, copy);
    memmove((void *)(words->items + 1), (void *)words->items, (words->count - 1) * sizeof *words->items);
    words->items[0] = copy;
}

static size_t find_sources_option(char *const *words, size_t from, size_t count) {
    while (from < count && !is_option_word(words[from], "sources")) from++;
    return from;
}

parse_result parse_coverage_request(coverage_request *request, job *run, char *const *words, size_t count) {
    if (asks_for_html(words, count)) {
        refuse_annotated_source();
        return BAD_USAGE;
    }
    bool terminal_has_colour = *paint(stdout, RED) != '\0';
    request->unifies = request->shows_regions = request->shows_branches = true;
    request->in_colour = terminal_has_colour;

    /* The first operand is a binary, unless --sources comes before it. */
    size_t end = find_sources_option(words, 0, count);
    word_list operands = {0};
    syntax known;
    describe_syntax(request, run, &operands, &known);
    parse_result parsed = parse_command_line(&known.line, words, end);
    size_t binaries = operands.count > 0;
    while (parsed == PARSED && end < count) {
        size_t start = end + 1;
        end = find_sources_option(words, start, count);
        parsed = parse_command_line(&known.line, words + start, end - start);
    }
    if (binaries) put_first(&request->inputs.objects, operands.items[0]);
    for (size_t i = binaries; i < operands.count; i++) APPEND(&request->files.sources, copy_text(operands.items[i]));
    free_words(&operands);

    if (!request->output_path) request->output_path = "-";
    if (terminal_has_colour && strcmp(request->output_path, "-") != 0) request->in_colour = false;
    return parsed == PARSED && !vet_inputs(&request->inputs) ? BAD_USAGE : parsed;
}

void free_coverage_request(coverage_request *request, job *run) {
    word_list operands = {0};
    syntax known;
    describe_syntax(request, run, &operands, &known);
    free_parsed(&known.line);
}

static uint64_t flag_if(bool wanted, uint64_t flag) { return wanted ? flag : 0; }

pv_coverage_write_options write_options_for(const coverage_request *request) {
    pv_coverage_write_options options = {.size = sizeof options};
    if (request->command == REPORT_COMMAND) {
        options.format = request->shows_functions ? PV_COVERAGE_FUNCTION_TABLE : PV_COVERAGE_FILE_TABLE;
        options.flags = flag_if(!request->shows_regions, PV_COVERAGE_SKIP_REGIONS) |
                        flag_if(!request->shows_branches, PV_COVERAGE_SKIP_BRANCHES) |
                        flag_if(request->shows_instantiations, PV_COVERAGE_SHOW_INSTANTIATIONS) |
                        flag_if(request->shows_conditions, PV_COVERAGE_SHOW_CONDITIONS) |
                        flag_if(request->in_colour, PV_COVERAGE_COLOR) |
                        flag_if(request->demangler.count > 0, PV_COVERAGE_DEMANGLE);
        return options;
    }
    switch (request->format) {
    case AS_LCOV: options.format = PV_COVERAGE_LCOV; break;
    case AS_COBERTURA: options.format = PV_COVERAGE_COBERTURA; break;
    default: options.format = PV_COVERAGE_JSON;
    }
    options.flags = flag_if(request->summary_only, PV_COVERAGE_SUMMARY_ONLY) |
                    flag_if(request->skips_functions, PV_COVERAGE_SKIP_FUNCTIONS) |
                    flag_if(request->skips_branches, PV_COVERAGE_SKIP_BRANCHES) |
                    flag_if(request->skips_expansions, PV_COVERAGE_SKIP_EXPANSIONS) |
                    flag_if(!request->unifies, PV_COVERAGE_SEPARATE_BRANCHES);
    return options;
}

void warn_of_idle_coverage_options(job *run, const coverage_request *request) {
    warn_of_given_options(run, function_filters, request, "llvm-cov show");
    warn_if_idle(run, request->source_root && request->format != AS_COBERTURA, "source-root", "--format cobertura");
    warn_if_idle(run, request->summary_only && request->format == AS_COBERTURA, "summary-only", "JSON and lcov");
}
