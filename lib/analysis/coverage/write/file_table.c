/* The table with a row for each file. */
#include "analysis/coverage/write/table_rows.h"
#include "model/source_path.h"

#define MEMBER(name) offsetof(pv_coverage_summary, name)

static const pv_measure_columns measures[] = {
    {MEMBER(regions), 0, PV_COVERAGE_SKIP_REGIONS, {"Regions", "Missed Regions", "Cover"}, {12, 18, 10}},
    {MEMBER(functions), 0, 0, {"Functions", "Missed Functions", "Executed"}, {12, 18, 10}},
    {MEMBER(instantiations),
     PV_COVERAGE_SHOW_INSTANTIATIONS,
     0,
     {"Instantiations", "Missed Insts.", "Executed"},
     {16, 16, 10}},
    {MEMBER(lines), 0, 0, {"Lines", "Missed Lines", "Cover"}, {12, 18, 10}},
    {MEMBER(branches), 0, PV_COVERAGE_SKIP_BRANCHES, {"Branches", "Missed Branches", "Cover"}, {12, 18, 10}},
    {MEMBER(conditions),
     PV_COVERAGE_SHOW_CONDITIONS,
     0,
     {"MC/DC Conditions", "Missed Conditions", "Cover"},
     {20, 21, 10}},
};

/* The size of the folders that all the paths start with, if there are several paths. */
static size_t size_of_common_folders(const pv_coverage_report *report) {
    if (report->file_count < 2) return 0;
    pv_string common = report->files[0]->path;
    for (size_t i = 1; i < report->file_count; i++) {
        size_t size = 0;
        while (size < common.size && pv_str_at(common, size) == pv_str_at(report->files[i]->path, size)) size++;
        common.size = size;
    }
    bool for_windows = pv_is_windows_absolute(common);
    while (common.size && pv_str_last(common) != '/' && !(for_windows && pv_str_last(common) == '\\')) common.size--;
    return common.size;
}

/* A row's name has no . or x/.., although its column is as wide as if it had. */
static bool put_rows(pv_table *table, size_t common, bool with_functions) {
    const pv_coverage_report *report = table->report;
    pv_arena names = pv_arena_new(report->coverage->ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < report->file_count; i++) {
        const pv_source_file *file = report->files[i];
        if ((file->summary.functions.total > 0) != with_functions) continue;
        pv_string name;
        ok = !report->out.failed && pv_join_path(pv_str_drop(file->path, common), PV_LITERAL(""), &names, &name) &&
             pv_set_row_name(table, name);
        if (ok) pv_put_table_row(table, &file->summary);
    }
    pv_arena_free(&names);
    return ok;
}

static bool put_table(pv_table *table) {
    pv_coverage_report *report = table->report;
    size_t common = size_of_common_folders(report);
    bool some_lack_functions = false;
    for (size_t i = 0; i < report->file_count; i++) {
        if (!pv_set_row_name(table, pv_str_drop(report->files[i]->path, common))) return false;
        some_lack_functions |= report->files[i]->summary.functions.total == 0;
    }
    pv_put_table_head(table, "Filename");
    if (!put_rows(table, common, true)) return false;
    if (some_lack_functions) PV_PUT_LITERAL(&report->out, "\nFiles which contain no functions:\n");
    pv_coverage_summary total = pv_report_total(report);
    return put_rows(table, common, false) && pv_put_table_total(table, &total);
}

bool pv_write_file_table(pv_coverage_report *report) {
    pv_table table = {.report = report,
                      .measures = measures,
                      .measure_count = PV_COUNT_OF(measures),
                      .percentage_of_nothing = "-",
                      .name_width = PV_LEAST_NAME_WIDTH,
                      .name = pv_out_memory(report->coverage->ctx)};
    bool ok = put_table(&table);
    pv_out_free(&table.name);
    return ok;
}
