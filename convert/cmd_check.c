#include "commands.h"
#include "escape.h"
#include "inputs.h"
#include "job.h"
#include "terminal.h"

static const char usage[] = "Usage: profvet check [OPTION...] PATH...\n\n"
                            "Says whether each profile is sound. A PATH is a file, a directory, - or @FILE.\n"
                            "Exits with 1 if a finding is an error, and with 2 if a file cannot be read.\n";
static const char examples[] = "  profvet check default.profraw\n"
                               "  profvet check --llvm 16 pgo/app.profdata\n";

/* A path as a shell takes it, for the caller to free. */
static char *shell_word(const char *path) {
    static const char safe[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:%";
    const char *prefix = path[0] == '@' || (path[0] == '-' && path[1]) ? "./" : "";
    if (path[strspn(path, safe)] == '\0') return format_text("%s%s", prefix, path);
    char *word = format_text("'%s", prefix);
    for (const char *rest = path;; rest++) {
        size_t size = strcspn(rest, "'");
        char *longer = format_text("%s%.*s%s", word, (int)size, rest, rest[size] ? "'\\''" : "'");
        free(word);
        word = longer;
        rest += size;
        if (*rest == '\0') return word;
    }
}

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

static void print_verdict(const char *path, pv_file_info info, const pv_profile *profile,
                          const finding_list *findings) {
    size_t errors = count_findings(findings, PV_ERROR);
    size_t warnings = count_findings(findings, PV_WARNING);
    print_escaped(stdout, string_of(path));
    printf(": %s%s%s", paint(stdout, errors ? RED : GREEN), errors ? "invalid" : "ok", paint(stdout, PLAIN));
    if (info.format) printf(": %s", pv_format_name(info.format));
    if (info.version) printf(" v%" PRIu32, info.version);
    if (profile) {
        size_t functions = pv_profile_function_count(profile);
        printf(", %s, %zu function%s, total count %" PRIu64, pv_profile_kind(profile), functions, plural(functions),
               pv_profile_total_count(profile));
    }
    if (errors) printf(", %zu error%s", errors, plural(errors));
    if (warnings) printf(", %zu warning%s", warnings, plural(warnings));
    putchar('\n');
}

static int check_file(job *run, const char *path) {
    pv_file_info info = {0};
    pv_profile *profile;
    pv_read_options options = {.llvm_release = (uint32_t)run->llvm_release, .audit = true, .info = &info};
    pv_status status = load_profile(run, path, options, &profile);
    if (status == PV_IO_ERROR) return exit_code_for(flush_findings(run, status));
    if (profile) add_mending_command(run, path, info.format);
    for (size_t i = 0; i < run->findings.count; i++) print_finding(stdout, &run->findings.items[i]);
    print_verdict(path, info, profile, &run->findings);
    int code = count_findings(&run->findings, PV_ERROR) ? EXIT_FINDING : EXIT_DONE;
    free_findings(&run->findings);
    pv_profile_free(profile);
    return code;
}

static int check(job *run, const input_options *named) {
    input_list inputs = {0};
    int code = take_default_release(run) && gather_inputs(named, &inputs) ? EXIT_DONE : EXIT_USAGE;
    start_job(run);
    for (size_t i = 0, count = code == EXIT_DONE ? inputs.count : 0; i < count; i++) {
        int file_code = check_file(run, inputs.items[i].path);
        if (file_code > code) code = file_code;
    }
    end_job(run);
    free_inputs(&inputs);
    return code;
}

int run_check(char *const *words, size_t count) {
    job run = {0};
    input_options named = {0};
    const option_group groups[] = {
        {"Options", list_option, &named},
        {NULL, release_option, &run},
        {NULL, family_options, &run},
        {"Limits", limit_options, &run},
        {0},
    };
    parse_result parsed =
        parse_command_line(&(command_line){"check", usage, examples, groups, &named.paths}, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED) code = check(&run, &named);
    free_option_values(groups);
    free_words(&named.paths);
    return code;
}
