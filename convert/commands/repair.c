#include "commands/commands.h"
#include "input/path_list.h"
#include "job/report_option.h"
#include "job/write_profile.h"
#include "print/escape.h"
#include "util/exit_codes.h"
#include "util/profile_access.h"

static const char usage[] = "Usage: profvet repair IN -o OUT [OPTION...]\n\n"
                            "Writes what is provably whole of a damaged profile, in the same format, and says what\n"
                            "it dropped. Exits with 1, writing nothing, if no function is whole.\n";
static const char examples[] = "  profvet repair cut.profdata -o whole.profdata\n"
                               "  profvet repair cut.profraw --like other-run.profraw -o whole.profraw\n";

typedef struct repair_request {
    const char *like;
    report_request report;
    save_options save;
    path_options named;
} repair_request;

static const option repair_options[] = {
    {.name = "like",
     .kind = OPTION_TEXT,
     .member = offsetof(repair_request, like),
     .value_name = "GOOD",
     .file = READ_FILE,
     .help = "take the names that a cut raw file lost from this profile of the same binary"},
    {0},
};

static void print_outcome(const char *path, const pv_profile *profile, bool dropped_some) {
    size_t count = pv_profile_function_count(profile);
    print_escaped(stderr, string_of(path));
    pv_memprof_outline memory = pv_memprof_outline_of(profile);
    fputs(": kept ", stderr);
    if (has_counts(profile))
        fprintf(stderr, "%zu function%s with a total count of %" PRIu64 "%s", count, plural(count),
                pv_profile_total_count(profile), has_memory(profile) ? ", and " : "");
    if (memory.unresolved_stacks)
        fprintf(stderr, "the allocations of %" PRIu64 " stack%s", memory.unresolved_stacks,
                plural(memory.unresolved_stacks));
    else if (has_memory(profile))
        fprintf(stderr, "a memory profile of %zu function%s", memory.record_count, plural(memory.record_count));
    fputs(dropped_some ? "\n" : "; nothing was dropped\n", stderr);
}

/* Frees a profile of which the output would hold nothing, or not the counters that matter. */
static pv_status refuse_if_pointless(job *run, const char *path, pv_profile **profile) {
    bool correlated = pv_instr_unread_parts(*profile).uncorrelated_counters > 0;
    if (!correlated && (has_counts(*profile) || has_memory(*profile))) return PV_OK;
    add_finding(&run->findings, correlated ? PV_R_WOULD_LOSE_DATA : PV_R_NOTHING_TO_SALVAGE, path, "%s",
                correlated ? "the counters of a correlated profile cannot be written without its binary"
                           : "the profile has no functions");
    pv_profile_free(*profile);
    *profile = NULL;
    return PV_REFUSED;
}

static pv_status repair_file(job *run, repair_request *request, const char *path, const pv_profile *like) {
    pv_file_info info = {0};
    pv_profile *profile;
    pv_status status =
        load_profile(run, path, (pv_read_options){.salvage = true, .like = like, .info = &info}, &profile);
    if (status == PV_OK) status = refuse_if_pointless(run, path, &profile);
    bool dropped_some = has_finding(&run->findings, PV_R_SALVAGED);
    note_input(run, &request->report, 0, info, outline_of(profile), status);
    if (status != PV_OK) return status;
    size_t printed = run->findings_printed;
    status = save_profile(run, profile, &request->save, (pv_write_options){.format = info.format, .allow_loss = true});
    if (status == PV_OK) print_outcome(path, profile, dropped_some || run->findings_printed > printed);
    pv_profile_free(profile);
    return status;
}

static pv_status repair_with_like(job *run, repair_request *request, const char *path) {
    pv_profile *like = NULL;
    pv_status status = PV_OK;
    start_report(run, &request->report);
    list_input(&request->report, path);
    if (request->like)
        status = flush_findings(run, load_profile(run, request->like, (pv_read_options){.family = PV_INSTR}, &like));
    if (status == PV_OK) status = repair_file(run, request, path, like);
    pv_profile_free(like);
    pv_status reported = finish_report(run, &request->report, status == PV_OK);
    return reported == PV_OK ? status : reported;
}

static int repair(job *run, repair_request *request) {
    path_list inputs = {0};
    int code = EXIT_USAGE;
    if (prepare_saving(run, &request->save, false) && gather_one_path(&request->named, "repair", &inputs) &&
        prepare_report(&request->report, &inputs, &request->save)) {
        run->llvm_release = 0; /* a repair keeps the version, whatever $PROFVET_LLVM says */
        run->filter = &request->named.filter;
        start_job(run);
        code = exit_code_for(repair_with_like(run, request, inputs.items[0].path));
        end_job(run);
    }
    if (code != EXIT_DONE) report_early_failure(&request->report, request->save.path);
    free_paths(&inputs);
    return code;
}

int run_repair(char *const *words, size_t count) {
    job run = {0};
    repair_request request = {0};
    const option_group groups[] = {
        {"Options", repair_options, &request},
        {NULL, save_option_table, &request.save},
        {NULL, report_option, &request.report},
        {NULL, family_options, &run},
        {NULL, run_options, &run},
        {NULL, list_option, &request.named},
        {"Limits", limit_options, &run},
        {0},
    };
    const command_line line = {"repair", usage, examples, groups, &request.named.paths};
    parse_result parsed = parse_command_line(&line, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED) code = repair(&run, &request);
    free_parsed(&line);
    return code;
}
