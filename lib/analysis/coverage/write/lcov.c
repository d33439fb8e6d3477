/* lcov's tracefile, as llvm-cov writes it. */
#include "analysis/coverage/write/counted_files.h"

static void put_measure(pv_out *out, const char *key, pv_measure measure) {
    pv_put_text(out, key);
    PV_PUT_LITERAL(out, "F:");
    pv_put_decimal(out, measure.total);
    pv_put_char(out, '\n');
    pv_put_text(out, key);
    PV_PUT_LITERAL(out, "H:");
    pv_put_decimal(out, measure.covered);
    pv_put_char(out, '\n');
}

static uint64_t line_of_function(const pv_covered_function *function) {
    return pv_region_of(function, function->shape->first_region)->range.start_line;
}

PV_PREFETCHER prefetch_name(const pv_coverage *coverage, const pv_source_file *file, size_t index) {
    enum { AHEAD = 6, LINE = 64, MOST_BYTES = 4 * LINE };
    if (index + AHEAD >= file->file_ids.count) return;
    const pv_covered_function *soon = pv_listed_function(coverage, file->file_ids.items[index + AHEAD]);
    for (size_t at = 0; soon && at < pv_min(soon->name.size, MOST_BYTES); at += LINE)
        __builtin_prefetch(soon->name.data + at);
}

static void put_functions(pv_coverage_report *report, const pv_source_file *file, const char *key,
                          uint64_t (*number_of)(const pv_covered_function *)) {
    pv_out *out = &report->out;
    for (size_t i = 0; i < file->file_ids.count && !out->failed; i++) {
        const pv_covered_function *function = pv_listed_function(report->coverage, file->file_ids.items[i]);
        prefetch_name(report->coverage, file, i);
        if (!function) continue;
        pv_put_text(out, key);
        pv_put_decimal(out, number_of(function));
        pv_put_char(out, ',');
        pv_put_on_one_line(out, function->name);
        pv_put_char(out, '\n');
    }
}

static void put_lines(pv_out *out, pv_line_run run) {
    for (uint64_t line = run.first; line <= run.last && !out->failed; line++) {
        PV_PUT_LITERAL(out, "DA:");
        pv_put_decimal(out, line);
        pv_put_char(out, ',');
        pv_put_decimal(out, run.count);
        pv_put_char(out, '\n');
    }
}

static void put_arm(pv_out *out, const pv_line_branch *branch, uint64_t nth_on_line, bool is_false_arm) {
    PV_PUT_LITERAL(out, "BRDA:");
    pv_put_decimal(out, branch->line);
    pv_put_char(out, ',');
    pv_put_decimal(out, nth_on_line);
    pv_put_char(out, ',');
    pv_put_decimal(out, (2 * nth_on_line) + is_false_arm);
    pv_put_char(out, ',');
    if (branch->true_count == 0 && branch->false_count == 0) pv_put_char(out, '-');
    else pv_put_decimal(out, is_false_arm ? branch->false_count : branch->true_count);
    pv_put_char(out, '\n');
}

static void put_branches(pv_out *out, const pv_line_branch *branches, size_t count) {
    for (size_t i = 0, first_on_line = 0; i < count; i++) {
        if (branches[i].line != branches[first_on_line].line) first_on_line = i;
        put_arm(out, &branches[i], i - first_on_line, false);
        put_arm(out, &branches[i], i - first_on_line, true);
    }
}

static bool put_file(void *user, size_t index, const pv_file_counts *counts) {
    pv_coverage_report *report = user;
    const pv_source_file *file = report->files[index];
    pv_out *out = &report->out;
    PV_PUT_LITERAL(out, "SF:");
    pv_put_on_one_line(out, file->path);
    pv_put_char(out, '\n');
    if (!(report->flags & (PV_COVERAGE_SUMMARY_ONLY | PV_COVERAGE_SKIP_FUNCTIONS))) {
        put_functions(report, file, "FN:", line_of_function);
        put_functions(report, file, "FNDA:", pv_function_count);
    }
    put_measure(out, "FN", file->summary.functions);
    for (size_t i = 0; i < counts->line_run_count; i++) put_lines(out, counts->lines[i]);
    put_branches(out, counts->branches, counts->branch_count);
    if (!(report->flags & PV_COVERAGE_SKIP_BRANCHES)) put_measure(out, "BR", file->summary.branches);
    put_measure(out, "L", file->summary.lines);
    PV_PUT_LITERAL(out, "end_of_record\n");
    return !out->failed;
}

bool pv_write_lcov(pv_coverage_report *report) {
    if (!(report->flags & PV_COVERAGE_SUMMARY_ONLY))
        return pv_may_write_lines(report, sizeof "DA:1000000,0") &&
               pv_for_each_counted_file(report, report->flags, put_file, report);
    for (size_t i = 0; i < report->file_count; i++)
        if (!put_file(report, i, &(pv_file_counts){0})) return false;
    return true;
}
