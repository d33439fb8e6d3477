#include "analysis/coverage/write/report.h"

#include "core/findings.h"
#include "core/saturate.h"

pv_coverage_summary pv_report_total(const pv_coverage_report *report) {
    pv_coverage_summary total = {0};
    for (size_t i = 0; i < report->file_count; i++) pv_coverage_summary_add(&total, &report->files[i]->summary);
    return total;
}

bool pv_may_write(const pv_coverage_report *report, uint64_t bytes, const char *what) {
    pv_context *ctx = report->coverage->ctx;
    return bytes <= report->out.most || pv_refuse(ctx, PV_R_LIMIT, PV_NO_NAME,
                                                  "the report's %s would take %" PRIu64 " MiB, more than %" PRIu64
                                                  " times the size of the inputs (limit max-expansion)",
                                                  what, bytes / PV_MIB, ctx->limits.expansion);
}

bool pv_may_write_lines(const pv_coverage_report *report, uint64_t bytes_of_a_line) {
    uint64_t lines = 0;
    for (size_t i = 0; i < report->file_count; i++)
        lines += pv_min(report->files[i]->lines_spanned, report->files[i]->last_line);
    return pv_may_write(report, pv_mul_sat(lines, bytes_of_a_line), "lines");
}

bool pv_shown_name(pv_coverage_report *report, const pv_covered_function *function, pv_string *name) {
    pv_readable_name readable = {.whole = function->name};
    if ((report->flags & PV_COVERAGE_DEMANGLE) && !pv_read_name(&report->demangler, function->name, NULL, &readable))
        return false;
    *name = readable.whole;
    return true;
}
