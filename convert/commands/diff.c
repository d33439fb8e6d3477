#include "print/diff.h"
#include "commands/commands.h"
#include "commands/transform/remapping_file.h"
#include "job/profile_pair.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

static const char usage[] =
    "Usage: profvet diff [OPTION...] BASE NEW\n\n"
    "Says what changed between two profiles, by weight. A directory, or -f LIST, stands for the sum of its files.\n"
    "Exits with 0 whatever differs; profvet check --baseline has thresholds.\n";
static const char examples[] = "  profvet diff pgo/app.profdata fresh.profdata\n"
                               "  profvet diff pgo/app.profdata fresh.profdata --write-remapping renames.txt\n"
                               "  profvet diff --format markdown old.afdo new.afdo >>\"$GITHUB_STEP_SUMMARY\"\n";

enum { AS_TEXT = 1, AS_JSON, AS_MARKDOWN };
enum { DEFAULT_TOP = 10 };

typedef struct diff_options {
    int format;
    uint64_t top;
    const char *remapping_path;
    uint64_t llvm_release;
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
    {.name = "write-remapping",
     .kind = OPTION_TEXT,
     .member = offsetof(diff_options, remapping_path),
     .value_name = "FILE",
     .file = WRITTEN_FILE,
     .help = "write the renamed functions, for -r of convert and merge"},
    {.name = "llvm",
     .kind = OPTION_NUMBER,
     .member = offsetof(diff_options, llvm_release),
     .value_name = "N",
     .least = PV_OLDEST_RELEASE,
     .most = PV_NEWEST_RELEASE,
     .help = "the release that looks up BASE's functions (default: $PROFVET_LLVM, else NEW's)"},
    {0},
};

static bool prints_remapping(const diff_options *options) {
    return options->remapping_path && strcmp(options->remapping_path, "-") == 0;
}

static bool prints_one_thing(const diff_options *options) {
    return options->format <= AS_TEXT || !prints_remapping(options) ||
           give_up("--format and --write-remapping - both need standard output; give the remapping a file");
}

static pv_status report(const diff_options *options, profile_pair *pair, const diff_view *view) {
    const char *remapping_path = options->remapping_path;
    if (prints_remapping(options)) return save_remapping(&pair->run, "-", view->renames);
    if (options->format == AS_JSON &&
        !json_names_fit(view, pv_expansion_allowance(pair->run.context, pair->input_size)))
        return refuse_large_output(&pair->run);
    pv_status status = remapping_path ? save_remapping(&pair->run, remapping_path, view->renames) : PV_OK;
    if (status != PV_OK) return status;
    if (options->format == AS_JSON) print_diff_json(stdout, view);
    else if (options->format == AS_MARKDOWN) print_diff_markdown(stdout, view);
    else print_diff_text(stdout, view);
    return PV_OK;
}

static int print_diff(const diff_options *options, profile_pair *pair) {
    const pv_compare_options any_kinds = {
        .size = sizeof any_kinds, .allow_mixed_kinds = true, .llvm_release = (uint32_t)options->llvm_release};
    pv_comparison *compared;
    pv_renames *renames = NULL;
    pv_status status = pv_compare(pair->profile[BASE], pair->profile[NEW], &any_kinds, &compared);
    if (status == PV_OK) status = pv_find_renames(compared, &renames);
    if (status == PV_OK) {
        name_reader names = name_reader_for(pair->input_size);
        diff_view view = {compared, renames, {pair->path[BASE], pair->path[NEW]}, options->top, &names};
        if (!view.top) view.top = options->format == AS_JSON ? UINT64_MAX : DEFAULT_TOP;
        status = report(options, pair, &view);
        free_name_reader(&names);
    }
    pv_renames_free(renames);
    pv_comparison_free(compared);
    return exit_code_for(flush_findings(&pair->run, status));
}

/* The release only says how functions are looked up. It is kept from the job, which would hold both files to it. */
static bool settle_release(diff_options *options) {
    job defaults = {.llvm_release = options->llvm_release};
    bool known = take_default_release(&defaults);
    options->llvm_release = defaults.llvm_release;
    return known;
}

int run_diff(char *const *words, size_t count) {
    static const pair_command command = {"diff", "BASE and NEW", usage, examples, own_options, true};
    diff_options options = {0};
    profile_pair pair = {0};
    parse_result parsed = parse_pair(&command, &options, words, count, &pair);
    if (parsed == PARSED && !(prints_one_thing(&options) && settle_release(&options))) parsed = BAD_USAGE;
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    /* Kinds of one family still share their names, so they are compared, with a warning. */
    if (parsed == PARSED) code = load_pair(&pair, ANY_KIND_OF_ONE_FAMILY);
    if (parsed == PARSED && code == EXIT_DONE) code = print_diff(&options, &pair);
    free_pair(&pair);
    return code;
}
