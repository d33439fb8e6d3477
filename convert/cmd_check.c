#include "commands.h"
#include "escape.h"
#include "inputs.h"
#include "job.h"
#include "report.h"

static const char usage[] = "Usage: profvet check [OPTION...] PATH...\n\n"
                            "Says whether each profile is sound. A PATH is a file, a directory, - or @FILE.\n"
                            "Exits with 1 if a finding is an error, and with 2 if a file cannot be read.\n";
static const char examples[] = "  profvet check default.profraw\n"
                               "  profvet check --llvm 16 pgo/app.profdata\n";

typedef struct report_options {
    int format;
    bool verbose;
} report_options;

static const option report_option_table[] = {
    {.name = "format",
     .kind = OPTION_CHOICE,
     .member = offsetof(report_options, format),
     .value_name = REPORT_FORMAT_NAMES,
     .help = "of the report, on standard output"},
    {.name = "verbose",
     .letter = 'v',
     .kind = OPTION_FLAG,
     .member = offsetof(report_options, verbose),
     .help = "list every file and finding, however many"},
    {0},
};

static void add_mending_command(job *run, const char *path, pv_format format) {
    for (size_t i = 0; i < run->findings.count; i++) {
        pv_finding *finding = &run->findings.items[i];
        if (finding->rule != PV_R_LLVM_RELEASE) continue;
        char *word = shell_word(path);
        replace_message(finding, format_text("%s; to mend it: profvet convert %s --to %s --llvm %" PRIu64 " -o %s",
                                             finding->message, word, pv_format_name(format), run->llvm_release, word));
        free(word);
    }
}

static bool check_file(job *run, report *found, const char *path) {
    pv_file_info info = {0};
    pv_profile *profile;
    pv_read_options options = {.llvm_release = (uint32_t)run->llvm_release, .audit = true, .info = &info};
    bool opened = load_profile(run, path, options, &profile) != PV_IO_ERROR;
    if (!opened) print_finding(stderr, &run->findings.items[0]);
    if (profile) add_mending_command(run, path, info.format);
    add_file(found, path, info, profile, &run->findings)->unopened = !opened;
    pv_profile_free(profile);
    return opened;
}

static int check(job *run, const input_options *named, const report_options *shown) {
    input_list inputs = {0};
    bool ok = take_default_release(run) && gather_inputs(named, &inputs);
    report found = {.verbose = shown->verbose};
    start_job(run);
    if (ok) {
        for (size_t i = 0; i < inputs.count; i++) ok &= check_file(run, &found, inputs.items[i].path);
        print_report(stdout, &found, (report_format)shown->format);
    }
    int code = has_passed(&found) ? EXIT_DONE : EXIT_FINDING;
    free_report(&found);
    end_job(run);
    free_inputs(&inputs);
    return ok ? code : EXIT_USAGE;
}

int run_check(char *const *words, size_t count) {
    job run = {0};
    input_options named = {0};
    report_options shown = {0};
    const option_group groups[] = {
        {"Options", list_option, &named}, {NULL, report_option_table, &shown}, {NULL, release_option, &run},
        {NULL, family_options, &run},     {"Limits", limit_options, &run},     {0},
    };
    parse_result parsed =
        parse_command_line(&(command_line){"check", usage, examples, groups, &named.paths}, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED) code = check(&run, &named, &shown);
    free_option_values(groups);
    free_words(&named.paths);
    return code;
}
