#include "job/job.h"

#include "os/system.h"
#include "print/flag_hints.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

const option family_options[] = {
    {.name = "instr",
     .kind = OPTION_SELECT,
     .member = offsetof(job, family),
     .least = PV_INSTR,
     .help = "refuse sample profiles"},
    {.name = "sample",
     .kind = OPTION_SELECT,
     .member = offsetof(job, family),
     .least = PV_SAMPLE,
     .help = "refuse instrumentation profiles"},
    {0},
};

const option run_options[] = {
    {.name = "num-threads",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     .member = offsetof(job, threads),
     .value_name = "N",
     .help = "use at most N threads (default: the CPUs that the process may use)"},
    {.name = "verbose",
     .letter = 'v',
     .kind = OPTION_FLAG,
     .member = offsetof(job, log.verbose),
     .help = "show notes, and every finding however many"},
    {0},
};

const option release_option[] = {
    {.name = "llvm",
     .kind = OPTION_NUMBER,
     .member = offsetof(job, llvm_release),
     .value_name = "N",
     .least = PV_OLDEST_RELEASE,
     .most = PV_NEWEST_RELEASE,
     .help = "the LLVM release that must read it (default: $PROFVET_LLVM)"},
    {0},
};

const option limit_options[] = {
    {.name = "max-input-size",
     .kind = OPTION_SIZE,
     .member = offsetof(job, limits.input_size),
     .value_name = "BYTES",
     .help = "of one input (default: 16G)"},
    {.name = "max-inflated-size",
     .kind = OPTION_SIZE,
     .member = offsetof(job, limits.inflated_size),
     .value_name = "BYTES",
     .help = "of one input's compressed parts (default: 8G)"},
    {.name = "max-inflate-ratio",
     .kind = OPTION_NUMBER,
     .member = offsetof(job, limits.inflate_ratio),
     .value_name = "N",
     .least = 1,
     .help = "inflated bytes for each byte of input (default: 256)"},
    {.name = "max-expansion",
     .kind = OPTION_NUMBER,
     .member = offsetof(job, limits.expansion),
     .value_name = "N",
     .least = 1,
     .help = "memory, work and output for each byte of input (default: 320)"},
    {.name = "max-depth",
     .kind = OPTION_NUMBER,
     .member = offsetof(job, limits.depth),
     .value_name = "N",
     .least = 1,
     .most = 4096,
     .help = "of inlining and of contexts (default: 1024)"},
    {.name = "max-memory",
     .kind = OPTION_SIZE,
     .member = offsetof(job, limits.memory),
     .value_name = "BYTES",
     .help = "for profiles, beside the input itself (default: 32G)"},
    {0},
};

static void on_finding(void *user, const pv_finding *finding) {
    finding_list *kept = &((job *)user)->findings;
    keep_finding(kept, finding);
    replace_message(&kept->items[kept->count - 1], message_with_hints(finding));
}

static void lend_threads(void *user, pv_task_fn task, void *work) {
    share_work(((job *)user)->pool, WITHIN_INPUT, task, work);
}

void start_job(job *run) {
    run->pool = new_thread_pool(run->threads);
    pv_context_options options = {.size = sizeof options,
                                  .on_finding = on_finding,
                                  .share = lend_threads,
                                  .tasks_may_call_back = true,
                                  .user = run,
                                  .limits = run->limits,
                                  .wants_notes = true};
    run->context = allocated(pv_context_new(&options));
    pv_context_enable_yaml(run->context);
    run->correlation.context = run->context;
}

bool open_binaries(job *run) {
    return open_correlation(&run->correlation) && open_profiled_binary(&run->profiled, run->context);
}

void end_job(job *run) {
    print_held_back(stderr, &run->log);
    close_profiled_binary(&run->profiled);
    pv_context_free(run->context);
    free_thread_pool(run->pool);
    free_findings(&run->findings);
    free(run->buffer.data);
    free(run->archive_path);
    free(run->member_name);
    close_correlation(&run->correlation);
}

bool take_default_release(job *run) {
    const char *text = getenv("PROFVET_LLVM");
    char *expected = !run->llvm_release && text && *text ? set_option(release_option, run, text) : NULL;
    if (!expected) return true;
    complain("PROFVET_LLVM is \"%s\", expected %s", text, expected);
    free(expected);
    return false;
}

pv_status report_fault(job *run, const char *name, const input_fault *fault) {
    if (fault->status != PV_OK) add_finding(&run->findings, fault->rule, name, "%s", fault->message);
    return fault->status;
}

pv_status load_file(job *run, const char *path) {
    input file = {.path = copy_text(path), .filter = run->filter};
    loaded_input loaded = {.bytes = run->buffer};
    load_rules rules = {.size_limit = pv_context_limits(run->context)->input_size, .pool = run->pool};
    load_sole_input(&file, rules, &loaded);
    pv_status status = report_fault(run, name_of(&loaded), &loaded.fault);
    free(run->archive_path);
    free(run->member_name);
    run->archive_path = file.path;
    run->member_name = loaded.member_name;
    run->buffer = loaded.bytes;
    clear_fault(&loaded.fault);
    return status;
}

pv_read_options complete_read_options(job *run, const char *path, pv_read_options options) {
    options.size = sizeof options;
    options.source = run->member_name && strcmp(path, run->archive_path) == 0 ? run->member_name : path;
    if (!options.family) options.family = (pv_family)run->family;
    if (!options.like) options.like = run->like;
    if (correlates(&run->correlation) && !options.on_field) {
        options.find_binary = find_binary;
        options.user = &run->correlation;
    }
    if (run->profiled.map) options.profiled_binary = &run->profiled.described;
    return options;
}

void note_format(job *run, pv_format format) { run->profiled.needed |= format == PV_MEMPROF_RAW; }

static pv_status read_profile(job *run, const char *path, pv_read_options options, pv_profile **profile) {
    pv_file_info info = {0};
    options = complete_read_options(run, path, options);
    if (options.profiled_binary && !options.info) options.info = &info;
    pv_status status = pv_read(run->context, run->buffer.data, run->buffer.size, &options, profile);
    if (options.info) note_format(run, options.info->format);
    return status == PV_NO_MEMORY ? PV_OVER_LIMIT : status; /* a failed read touches no sum */
}

pv_status load_profile(job *run, const char *path, pv_read_options options, pv_profile **profile) {
    *profile = NULL;
    pv_status status = load_file(run, path);
    return status == PV_OK ? read_profile(run, path, options, profile) : status;
}

void discard_read_bytes(void *user, pv_string start) {
    (void)user;
    discard_huge_pages(start.data, start.size);
}

pv_status flush_findings(job *run, pv_status status) {
    if (status == PV_OK) make_warnings(&run->findings);
    for (size_t i = 0; i < run->findings.count; i++) {
        const pv_finding *finding = &run->findings.items[i];
        if (admit_to_log(&run->log, finding, !finding->source)) print_finding(stderr, finding);
        run->findings_printed += finding->severity != PV_NOTE;
        run->warnings_of[finding->rule] += finding->severity != PV_NOTE;
        if (run->kept) keep_finding(run->kept, finding);
    }
    free_findings(&run->findings);
    return status;
}

pv_status refuse_large_output(job *run) {
    add_finding(&run->findings, PV_R_LIMIT, NULL,
                "the output is more than %" PRIu64 " times the size of the input (limit max-expansion)",
                pv_context_limits(run->context)->expansion);
    return PV_OVER_LIMIT;
}

int exit_code_for(pv_status status) {
    if (status == PV_OK) return EXIT_DONE;
    return status == PV_IO_ERROR || status == PV_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FINDING;
}
