/* For each file, a table with a row for each function. */
#include "analysis/coverage/summary.h"
#include "analysis/coverage/write/table_rows.h"

#define MEMBER(name) offsetof(pv_coverage_summary, name)

static const pv_measure_columns measures[] = {
    {MEMBER(regions), 0, 0, {"Regions", "Miss", "Cover"}, {10, 8, 8}},
    {MEMBER(lines), 0, 0, {"Lines", "Miss", "Cover"}, {10, 8, 8}},
    {MEMBER(branches), 0, PV_COVERAGE_SKIP_BRANCHES, {"Branches", "Miss", "Cover"}, {10, 8, 8}},
    {MEMBER(conditions), PV_COVERAGE_SHOW_CONDITIONS, 0, {"MC/DC Conditions", "Miss", "Cover"}, {20, 8, 8}},
};

static bool name_row(pv_table *table, const pv_covered_function *function) {
    pv_string name;
    return !table->report->out.failed && pv_shown_name(table->report, function, &name) && pv_set_row_name(table, name);
}

static bool put_table(pv_table *table, const pv_source_file *file) {
    const pv_coverage *coverage = table->report->coverage;
    pv_out *out = &table->report->out;
    for (size_t i = 0; i < file->file_ids.count; i++) {
        const pv_covered_function *function = pv_listed_function(coverage, file->file_ids.items[i]);
        if (function && !name_row(table, function)) return false;
    }
    PV_PUT_LITERAL(out, "File '");
    pv_put_printable(out, file->path);
    PV_PUT_LITERAL(out, "':\n");
    pv_put_table_head(table, "Name");
    pv_coverage_summary total = {0};
    for (size_t i = 0; i < file->file_ids.count; i++) {
        const pv_covered_function *function = pv_listed_function(coverage, file->file_ids.items[i]);
        if (!function) continue;
        if (!name_row(table, function)) return false;
        pv_coverage_summary summary = pv_function_summary(coverage, function);
        pv_put_table_row(table, &summary);
        pv_coverage_summary_add(&total, &summary);
    }
    return total.functions.total == 0 || pv_put_table_total(table, &total);
}

bool pv_write_function_tables(pv_coverage_report *report) {
    pv_table table = {.report = report,
                      .measures = measures,
                      .measure_count = PV_COUNT_OF(measures),
                      .percentage_of_nothing = "0.00%",
                      .name_width = PV_LEAST_NAME_WIDTH,
                      .name = pv_out_memory(report->coverage->ctx)};
    bool ok = true;
    for (size_t i = 0; ok && i < report->file_count; i++) {
        if (i > 0) pv_put_char(&report->out, '\n');
        ok = put_table(&table, report->files[i]);
    }
    pv_out_free(&table.name);
    return ok;
}
