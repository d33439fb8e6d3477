#include "commands/check/across_inputs.h"
#include "commands/check/bad_inputs.h"
#include "commands/check/config_file.h"
#include "commands/check/for_compiler.h"
#include "commands/check/mapping.h"
#include "commands/check/policy_binary.h"
#include "commands/check/report_files.h"
#include "commands/commands.h"
#include "job/bad_budget.h"
#include "job/load_sum.h"
#include "job/read_ahead.h"
#include "os/paths.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

static const char usage[] =
    "Usage: profvet check [OPTION...] PATH...\n\n"
    "Says whether each profile is sound, and whether their sum meets a policy. A PATH is a file, a directory, an "
    "archive, - or @FILE.\nOf a program, a library or an object file, it checks the coverage mapping.\nExits with 1 if "
    "a finding is an error, and with 2 if a file cannot be read.\n";
static const char examples[] = "  profvet check default.profraw\n"
                               "  profvet check profiles/ --expect-files 40 --format github\n"
                               "  profvet check --llvm 16 pgo/app.profdata\n"
                               "  profvet check fresh.profdata --baseline pgo/app.profdata --max-stale 5\n";

typedef struct check_run {
    job run;
    path_options named;
    policy wanted;
    report_files reports;
    const char *max_bad;
    bool each;
    const char *config;

    path_list inputs;
    pv_profile *baseline;
    build binaries;
    report found;
    input_set set;
    size_t mappings, valid_mappings; /* inputs that are binaries */
    bool finished;                   /* the report has its verdict */
    bool unopened;                   /* some file could not be opened */
    bool spoilt;                     /* an archive proved damaged after some members were used */
    bool uncompared;                 /* a binary could not be read */
} check_run;

static const option own_options[] = {
    {.name = "each",
     .kind = OPTION_FLAG,
     .member = offsetof(check_run, each),
     .help = "the files are unrelated: hold each to the policy by itself"},
    {.name = "config",
     .kind = OPTION_TEXT,
     .member = offsetof(check_run, config),
     .value_name = "FILE",
     .help = "take the policy and limits from FILE (default: " DEFAULT_CONFIG ")"},
    {0},
};

/* Returns the exit code if the baseline is of no use. Its warnings are not this check's business. */
static int load_baseline(check_run *check) {
    const char *path = check->wanted.baseline;
    if (!path) return EXIT_DONE;
    int code = load_sum(&check->run, path, true, &check->baseline);
    if (code != EXIT_DONE) {
        complain("the baseline %s cannot be read, so nothing was checked", path);
        return code;
    }
    check->run.like = check->baseline;
    if (pv_profile_total_count(check->baseline) > 0) return EXIT_DONE;
    complain("the baseline %s has no counts to compare with, so nothing was checked%s", path,
             pv_memprof_outline_of(check->baseline).unresolved_stacks ? "; merge it with --profiled-binary first" : "");
    return EXIT_FINDING;
}

static void apply_policy(check_run *check, const subject *tested) {
    check_thresholds(&check->wanted, tested, check->baseline, &check->run.findings);
    check->uncompared |= !check_functions(&check->binaries, tested);
    move_findings(tested->findings, &check->run.findings);
}

/* Build IDs are compared file by file. */
static bool needs_profile(const check_run *check, const taken_input *taken) {
    return check->each || check->wanted.for_compiler || check->wanted.binaries.count > 0 ||
           has_finding(&check->run.findings, PV_R_LLVM_RELEASE) || set_needs_profile(taken);
}

static void check_file(check_run *check, const taken_input *taken) {
    job *run = &check->run;
    const char *path = taken->name;
    pv_status status = taken->status;
    pv_file_info info = taken->info;
    pv_profile *profile = NULL;
    if (status == PV_OK && needs_profile(check, taken)) status = profile_of_taken(taken, &profile);
    if (status == PV_IO_ERROR) print_finding(stderr, &run->findings.items[0]);
    if (status != PV_OK) name_damaged_build(&check->binaries, info.build_id, &run->findings);
    if (profile) check_release(&check->wanted, run, path, profile, info.format);
    file_report *file =
        add_file(&check->found, path, info, status == PV_OK ? taken->outline : (pv_input_outline){0}, &run->findings);
    file->unopened = status == PV_IO_ERROR;
    check->unopened |= file->unopened;
    if (!file->kind) return;

    if (profile) file->raw_stacks = pv_memprof_outline_of(profile).unresolved_stacks;
    drop_ignored(&check->wanted, &file->findings);
    file->sound = is_valid(file);
    if (profile) check_build_id(&check->binaries, profile, path);
    move_findings(&file->findings, &run->findings);
    drop_ignored(&check->wanted, &file->findings);
    /* One wrapped counter would meet any threshold. */
    bool plausible = !has_finding(&file->findings, PV_R_IMPLAUSIBLE_COUNT);
    if (plausible && !check->each) {
        add_to_set(&check->set, taken, profile);
        return;
    }
    if (plausible && !check->uncompared) apply_policy(check, &(subject){profile, file->path, 1, &file->findings});
    drop_ignored(&check->wanted, &file->findings);
    pv_profile_free(profile);
}

static void check_binary_input(check_run *check, const taken_input *taken) {
    file_report *file = check_mapping(&check->run, taken, &check->found);
    if (file->kind) drop_ignored(&check->wanted, &file->findings);
    file->sound = is_valid(file);
    check->mappings++;
    check->valid_mappings += file->sound;
}

static void retract_verdict(check_run *check, file_report *file) {
    print_finding(stderr, &check->run.findings.items[0]);
    move_findings(&file->findings, &check->run.findings);
    file->unopened = check->unopened = true;
}

static bool take_file(void *user, const taken_input *taken) {
    check_run *check = user;
    check->spoilt |= taken->spoils_members;
    if (taken->retracts) {
        retract_verdict(check, &check->found.files.items[taken->number]);
    } else if (is_binary_input(&check->run, taken)) {
        check_binary_input(check, taken);
    } else {
        announce_to_set(&check->set, taken);
        check_file(check, taken);
    }
    return true;
}

static void check_sum(check_run *check, const input_sum *sum) {
    size_t count = check->found.files.count;
    pv_check_file_count(check->run.context, sum->valid_files - check->valid_mappings, count - check->mappings,
                        check->wanted.expect_files);
    if (check->valid_mappings && check->valid_mappings == sum->valid_files && asks_for_counts(&check->wanted))
        add_finding(&check->run.findings, PV_R_TOO_FEW_FILES, NULL,
                    "the policy is about profiles, and the only valid inputs are binaries");
    move_findings(&check->found.overall, &check->run.findings);
    if (!sum->profile) return; /* every input has an error already, or was judged by itself */
    file_report *only = count == 1 ? &check->found.files.items[0] : NULL;
    subject tested = {sum->profile, only ? only->path : NULL, sum->file_count,
                      only ? &only->findings : &check->found.overall};
    apply_policy(check, &tested);
}

static int check_inputs(check_run *check) {
    report *found = &check->found;
    check->set = open_input_set(&check->run, &check->inputs, found);
    if (!check->set.first_merger) {
        move_findings(&found->overall, &check->run.findings);
        check->finished = true;
        return EXIT_FINDING;
    }
    for_each_input(&check->run, &check->inputs,
                   (input_taker){.doing = "checking",
                                 .skips_bad_inputs = check->max_bad != NULL,
                                 .take = take_file,
                                 .user = check,
                                 .merger = check->set.first_merger,
                                 .options = {.llvm_release = release_to_read_as(&check->wanted),
                                             .audit = true,
                                             .accept_implausible = true}});
    input_sum sum = close_input_set(&check->set);
    drop_ignored_of_refused(&check->wanted, found);
    check_sum(check, &sum);
    check_all_profiled(&check->binaries, &found->overall);
    pv_profile_free(sum.profile);
    if (check->uncompared || !(check->wanted.expect_files || took_some(found->files.count))) return EXIT_USAGE;
    for (size_t i = 0; i < found->files.count; i++)
        if (found->files.items[i].kind) drop_ignored(&check->wanted, &found->files.items[i].findings);
    drop_ignored(&check->wanted, &found->overall);
    if (check->max_bad && !check->spoilt) apply_bad_budget(found, check->max_bad);
    check->finished = true;
    if (check->unopened) return EXIT_USAGE;
    return has_passed(found) ? EXIT_DONE : EXIT_FINDING;
}

static int prepare_and_check(check_run *check) {
    check->wanted.llvm_release = (uint32_t)check->run.llvm_release;
    check->named.may_find_none = check->wanted.expect_files > 0;
    check->run.filter = &check->named.filter;
    bool ready = gather_paths(&check->named, &check->inputs) && reports_spare(&check->reports, &check->inputs) &&
                 load_build(check->run.context, &check->wanted, &check->binaries) && open_binaries(&check->run);
    check->run.kept = &check->found.overall; /* what is wrong with the baseline */
    int code = ready ? load_baseline(check) : EXIT_USAGE;
    check->run.kept = NULL;
    return code == EXIT_DONE ? check_inputs(check) : code;
}

static bool vet_options(check_run *check) {
    return vet_policy(&check->wanted) && take_default_release(&check->run) &&
           (!check->max_bad || judge_value("max-bad", check->max_bad, vet_bad_budget(check->max_bad)));
}

static int run_parsed(check_run *check, bool is_configured) {
    if (!parse_report_files(&check->reports)) return EXIT_USAGE;
    check->found = (report){.config = check->config,
                            .fail_on_warning = check->wanted.fail_on == FAIL_ON_WARNING,
                            .verbose = check->run.log.verbose};
    start_job(&check->run);
    int code = is_configured && vet_options(check) ? prepare_and_check(check) : EXIT_USAGE;
    if (!check->finished) add_complaints(&check->found);
    if (!write_reports(&check->run, &check->reports, &check->found)) code = EXIT_USAGE;
    pv_profile_free(check->baseline);
    close_build(&check->binaries);
    free_report(&check->found);
    free_paths(&check->inputs);
    end_job(&check->run);
    return code;
}

/* The command line is parsed twice: to learn which file to read, and again over that file's values. */
static bool apply_config(check_run *check, const command_line *line, const option_group *keys, char *const *words,
                         size_t count, word_list *strings) {
    const char *path = check->config;
    if (!path && !name_is_taken(DEFAULT_CONFIG)) return true;
    bool names_binaries = check->wanted.binaries.count > 0;
    bool includes = check->named.filter.include.count > 0;
    free_parsed(line);
    check->config = path ? path : DEFAULT_CONFIG;
    bool is_read = read_config(check->config, keys, strings);
    if (names_binaries) free_words(&check->wanted.binaries);
    if (includes) free_words(&check->named.filter.include);
    return parse_command_line(line, words, count) == PARSED && is_read;
}

int run_check(char *const *words, size_t count) {
    check_run check = {0};
    const option_group groups[] = {
        {"Options", report_file_options, &check.reports},
        {NULL, own_options, &check},
        {NULL, list_option, &check.named},
        {NULL, family_options, &check.run},
        {NULL, run_options, &check.run},
        {"Correlated profiles", correlation_options, &check.run.correlation},
        {"Raw memory profiles", profiled_binary_option, &check.run.profiled},
        {"Policy", policy_options, &check.wanted},
        {NULL, bad_budget_option, (void *)&check.max_bad},
        {NULL, release_option, &check.run},
        {"Limits", limit_options, &check.run},
        {0},
    };
    const option_group config_keys[] = {
        {NULL, policy_options, &check.wanted},       {NULL, bad_budget_option, (void *)&check.max_bad},
        {NULL, name_filter_options(), &check.named}, {NULL, release_option, &check.run},
        {NULL, limit_options, &check.run},           {0},
    };
    const command_line line = {"check", usage, examples, groups, &check.named.paths};
    word_list strings = {0};
    parse_result parsed = parse_command_line(&line, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED) code = run_parsed(&check, apply_config(&check, &line, config_keys, words, count, &strings));
    free_parsed(&line);
    free_words(&strings);
    return code;
}
