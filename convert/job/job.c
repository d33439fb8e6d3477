#include "job/job.h"

#include "text/terminal.h"

#include <errno.h>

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

const option threads_option[] = {
    {.name = "num-threads",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     .member = offsetof(job, threads),
     .value_name = "N",
     .help = "use at most N threads (default: the CPUs that the process may use)"},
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
     .help = "inflated bytes for each byte of input (default: 32)"},
    {.name = "max-expansion",
     .kind = OPTION_NUMBER,
     .member = offsetof(job, limits.expansion),
     .value_name = "N",
     .least = 1,
     .help = "memory, work and output for each byte of input (default: 200)"},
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

static void on_finding(void *user, const pv_finding *finding) { keep_finding(&((job *)user)->findings, finding); }

static void lend_threads(void *user, pv_task_fn task, void *work) {
    share_work(((job *)user)->pool, WITHIN_INPUT, task, work);
}

void start_job(job *run) {
    run->pool = new_thread_pool(run->threads);
    pv_context_options options = {
        .size = sizeof options, .on_finding = on_finding, .share = lend_threads, .user = run, .limits = run->limits};
    run->context = allocated(pv_context_new(&options));
}

void end_job(job *run) {
    pv_context_free(run->context);
    free_thread_pool(run->pool);
    free_findings(&run->findings);
    free(run->buffer.data);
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

pv_status judge_read(job *run, const char *path, read_result result, int error) {
    uint64_t limit = pv_context_limits(run->context)->input_size;
    switch (result) {
    case READ_DONE: return PV_OK;
    case READ_TOO_LARGE:
        add_finding(&run->findings, PV_R_LIMIT, path,
                    "the input has more than %" PRIu64 " bytes (limit max-input-size)", limit);
        return PV_OVER_LIMIT;
    case READ_CHANGED:
        add_finding(&run->findings, PV_R_IO, path, "the file changed while it was read; is the program still running?");
        return PV_INVALID;
    default: add_finding(&run->findings, PV_R_IO, path, "cannot read: %s", strerror(error)); return PV_IO_ERROR;
    }
}

pv_status load_file(job *run, const char *path) {
    read_result result = read_file(path, pv_context_limits(run->context)->input_size, &run->buffer);
    return judge_read(run, path, result, errno);
}

static pv_read_options completed(job *run, const char *path, pv_read_options options) {
    options.size = sizeof options;
    options.source = path;
    if (!options.family) options.family = (pv_family)run->family;
    if (correlates(&run->correlation) && !options.on_field) {
        options.find_binary = find_binary;
        options.user = &run->correlation;
    }
    return options;
}

pv_status read_profile(job *run, const char *path, pv_read_options options, pv_profile **profile) {
    options = completed(run, path, options);
    return pv_read(run->context, run->buffer.data, run->buffer.size, &options, profile);
}

pv_status try_adding(job *run, pv_merger *merger, const char *path, uint64_t weight, pv_read_options options,
                     pv_input_outline *outline) {
    options = completed(run, path, options);
    return pv_merger_try_add(merger, run->buffer.data, run->buffer.size, &options, weight, outline);
}

pv_status load_profile(job *run, const char *path, pv_read_options options, pv_profile **profile) {
    *profile = NULL;
    pv_status status = load_file(run, path);
    return status == PV_OK ? read_profile(run, path, options, profile) : status;
}

/* The library names every part that salvage drops, which can be each function of a program. */
static void print_findings(const finding_list *list) {
    enum { SHOWN_DROPS = 20 };
    size_t drops = 0;
    for (size_t i = 0; i < list->count; i++) {
        const pv_finding *finding = &list->items[i];
        bool is_drop = finding->rule == PV_R_SALVAGED;
        drops += is_drop;
        if (!is_drop || drops <= SHOWN_DROPS) print_finding(stderr, finding);
        bool last_drop = is_drop && (i + 1 == list->count || list->items[i + 1].rule != PV_R_SALVAGED);
        if (!last_drop || drops <= SHOWN_DROPS) continue;
        finding_list rest = {0};
        add_finding(&rest, PV_R_SALVAGED, finding->source, "%zu more like the above; --report FILE lists each",
                    drops - SHOWN_DROPS);
        print_finding(stderr, rest.items);
        free_findings(&rest);
    }
}

pv_status flush_findings(job *run, pv_status status) {
    if (status == PV_OK) make_warnings(&run->findings);
    print_findings(&run->findings);
    run->findings_printed += run->findings.count;
    for (size_t i = 0; run->kept && i < run->findings.count; i++) keep_finding(run->kept, &run->findings.items[i]);
    free_findings(&run->findings);
    return status;
}

int exit_code_for(pv_status status) {
    if (status == PV_OK) return EXIT_DONE;
    return status == PV_IO_ERROR || status == PV_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FINDING;
}
