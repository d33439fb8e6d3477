#include "commands.h"
#include "diff_formats.h"
#include "sum.h"
#include "terminal.h"

static const char usage[] =
    "Usage: profvet diff [OPTION...] BASE NEW\n\n"
    "Says what changed between two profiles, by weight. A directory stands for the sum of its files.\n"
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

/* Kinds of one family still share their names, so they are compared, with a warning. */
static int compare_kinds(job *run, pv_profile *const *profiles, char *const *paths) {
    if (kind_key(profiles[BASE]) == kind_key(profiles[NEW]) || pv_profile_function_count(profiles[BASE]) == 0 ||
        pv_profile_function_count(profiles[NEW]) == 0)
        return EXIT_DONE;
    bool one_family = pv_profile_family(profiles[BASE]) == pv_profile_family(profiles[NEW]);
    add_finding(&run->findings, PV_R_MIXED_KINDS, paths[NEW], "this profile is %s, but %s is %s; %s",
                pv_profile_kind(profiles[NEW]), paths[BASE], pv_profile_kind(profiles[BASE]),
                one_family ? "their hashes and counts mean different things"
                           : "samples cannot be compared with instrumentation counts");
    return exit_code_for(flush_findings(run, one_family ? PV_OK : PV_REFUSED));
}

static void print_diff(const diff_options *options, pv_profile *const *profiles, char *const *paths) {
    comparison compared = compare_profiles(profiles[BASE], profiles[NEW]);
    diff_view view = {&compared, {paths[BASE], paths[NEW]}, options->top};
    if (!view.top) view.top = options->format == AS_JSON ? UINT64_MAX : DEFAULT_TOP;
    if (options->format == AS_JSON) print_diff_json(stdout, &view);
    else if (options->format == AS_MARKDOWN) print_diff_markdown(stdout, &view);
    else print_diff_text(stdout, &view);
    free(compared.changes.items);
}

static bool names_two(const word_list *paths) {
    if (paths->count != SIDES) return give_up("diff takes two profiles, BASE and NEW, not %zu", paths->count);
    return strcmp(paths->items[BASE], "-") != 0 || strcmp(paths->items[NEW], "-") != 0 ||
           give_up("standard input (-) can be read only once");
}

static int diff(job *run, const diff_options *options, char *const *paths) {
    pv_profile *profiles[SIDES] = {0};
    start_job(run);
    int code = load_sum(run, paths[BASE], false, &profiles[BASE]);
    if (code == EXIT_DONE) code = load_sum(run, paths[NEW], false, &profiles[NEW]);
    if (code == EXIT_DONE) code = compare_kinds(run, profiles, paths);
    if (code == EXIT_DONE) print_diff(options, profiles, paths);
    pv_profile_free(profiles[BASE]);
    pv_profile_free(profiles[NEW]);
    end_job(run);
    return code;
}

int run_diff(char *const *words, size_t count) {
    job run = {0};
    diff_options options = {0};
    word_list paths = {0};
    const option_group groups[] = {
        {"Options", own_options, &options},
        {NULL, family_options, &run},
        {"Limits", limit_options, &run},
        {0},
    };
    parse_result parsed = parse_command_line(&(command_line){"diff", usage, examples, groups, &paths}, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED && names_two(&paths)) code = diff(&run, &options, paths.items);
    free_words(&paths);
    return code;
}
