/* Writing a coverage as a report. */
#include "analysis/coverage/write/report.h"
#include "api/options.h"

static bool (*const writers[])(pv_coverage_report *) = {
    [PV_COVERAGE_LCOV] = pv_write_lcov,
    [PV_COVERAGE_JSON] = pv_write_coverage_json,
    [PV_COVERAGE_COBERTURA] = pv_write_cobertura,
    [PV_COVERAGE_FILE_TABLE] = pv_write_file_table,
    [PV_COVERAGE_FUNCTION_TABLE] = pv_write_function_tables,
};

#define KNOWN_FLAGS ((2 * PV_COVERAGE_DEMANGLE) - 1)

static bool check_options(const pv_coverage *coverage, const pv_coverage_write_options *options) {
    pv_context *ctx = coverage->ctx;
    if (!coverage->finished) return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the coverage is not finished");
    if ((unsigned)options->format >= PV_COUNT_OF(writers))
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no coverage format %d", (int)options->format);
    if (options->flags & ~KNOWN_FLAGS)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the coverage flags 0x%" PRIx64 " are unknown",
                         options->flags & ~KNOWN_FLAGS);
    for (size_t i = 0; options->files && i < options->file_count; i++)
        if (options->files[i] >= coverage->files.count)
            return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the coverage has no file with index %zu",
                             options->files[i]);
    return true;
}

static bool choose_files(pv_coverage_report *report, const pv_coverage_write_options *options, pv_arena *arena) {
    const pv_coverage *coverage = report->coverage;
    report->file_count = options->files ? options->file_count : coverage->files.count;
    report->files = (const pv_source_file **)pv_arena_alloc(arena, report->file_count, sizeof *report->files);
    for (size_t i = 0; report->files && i < report->file_count; i++)
        report->files[i] = coverage->files.items[options->files ? options->files[i] : i];
    return report->files != NULL;
}

pv_status pv_coverage_write(const pv_coverage *coverage, const pv_coverage_write_options *options, pv_sink_fn sink,
                            void *user) {
    pv_context *ctx = coverage->ctx;
    pv_coverage_write_options known = {0};
    pv_call_begin(ctx, NULL);
    if (!pv_take_options(ctx, &known, sizeof known, options) || !check_options(coverage, &known))
        return pv_call_end(ctx);
    pv_coverage_report report = {
        .coverage = coverage,
        .out = pv_out_stream(ctx, sink, user, pv_expansion_allowance(ctx, coverage->input_size)),
        .flags = known.flags,
        .source_root = known.source_root,
        .demangler = pv_demangler_for(ctx, coverage->input_size),
    };
    pv_arena scratch = pv_arena_exact(ctx);
    bool ok = choose_files(&report, &known, &scratch) && writers[known.format](&report) && pv_out_finish(&report.out);
    pv_arena_free(&scratch);
    pv_demangler_release(&report.demangler);
    pv_out_free(&report.out);
    return pv_call_finish(ctx, ok);
}
