#include "print/diff.h"
#include "commands/commands.h"
#include "job/profile_pair.h"
#include "util/exit_codes.h"

static const char usage[] =
    "Usage: profvet diff [OPTION...] BASE NEW\n\n"
    "Says what changed between two profiles, by weight. A directory, or -f LIST, stands for the sum of its files.\n"
    "Exits with 0 whatever differs; profvet check --baseline has thresholds.\n";
static const char examples[] = "  profvet diff pgo/app.profdata fresh.profdata\n"
                               "  profvet diff --format markdown old.afdo new.afdo >>\"$GITHUB_STEP_SUMMARY\"\n";

enum { AS_TEXT = 1, AS_JSON, AS_MARKDOWN };
enum { DEFAULT_TOP = 10 };

typedef struct diff_options {
    int format;
    uint64_t top;
} diff_options;

static const option own_options[] = {
    {.name = "format",
     .kind = OPTION_CHOICE,
     .member = offsetof(diff_options, format),
     .value_name = "text|json|markdown",
     .help = "of the report, on standard output"},
    {.name = "top",
     .kind = OPTION_NUMBER,
     .member = offsetof(diff_options, top),
     .value_name = "N",
     .least = 1,
     .help = "list N functions under each heading (default: 10; in JSON, all)"},
    {0},
};

static int print_diff(const diff_options *options, profile_pair *pair) {
    const pv_compare_options any_kinds = {.size = sizeof any_kinds, .allow_mixed_kinds = true};
    pv_comparison *compared;
    pv_status status = pv_compare(pair->profile[BASE], pair->profile[NEW], &any_kinds, &compared);
    if (status != PV_OK) return exit_code_for(flush_findings(&pair->run, status));
    name_reader names = name_reader_for(pair->input_size);
    diff_view view = {compared, {pair->path[BASE], pair->path[NEW]}, options->top, &names};
    if (!view.top) view.top = options->format == AS_JSON ? UINT64_MAX : DEFAULT_TOP;
    int code = EXIT_DONE;
    if (options->format == AS_JSON &&
        !json_names_fit(&view, pv_expansion_allowance(pair->run.context, pair->input_size)))
        code = exit_code_for(flush_findings(&pair->run, refuse_large_output(&pair->run)));
    else if (options->format == AS_JSON) print_diff_json(stdout, &view);
    else if (options->format == AS_MARKDOWN) print_diff_markdown(stdout, &view);
    else print_diff_text(stdout, &view);
    free_name_reader(&names);
    pv_comparison_free(compared);
    return code;
}

int run_diff(char *const *words, size_t count) {
    static const pair_command command = {"diff", "BASE and NEW", usage, examples, own_options};
    diff_options options = {0};
    profile_pair pair = {0};
    parse_result parsed = parse_pair(&command, &options, words, count, &pair);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    /* Kinds of one family still share their names, so they are compared, with a warning. */
    if (parsed == PARSED) code = load_pair(&pair, ANY_KIND_OF_ONE_FAMILY);
    if (parsed == PARSED && code == EXIT_DONE) code = print_diff(&options, &pair);
    free_pair(&pair);
    return code;
}
