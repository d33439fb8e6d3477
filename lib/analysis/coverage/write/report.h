/* What the writers of coverage reports have in common. */
#ifndef PV_ANALYSIS_COVERAGE_WRITE_REPORT_H
#define PV_ANALYSIS_COVERAGE_WRITE_REPORT_H

#include "analysis/coverage/coverage.h"
#include "analysis/coverage/write/text.h"
#include "demangle/names.h"

typedef struct pv_coverage_report {
    const pv_coverage *coverage;
    pv_out out;
    uint64_t flags;
    const pv_source_file **files; /* a writer may reorder them */
    size_t file_count;
    pv_string source_root;
    pv_demangler demangler;
} pv_coverage_report;

/* Each is false after a finding, and may also leave a failure in `out`. */
PV_MUST_USE bool pv_write_lcov(pv_coverage_report *report);
PV_MUST_USE bool pv_write_coverage_json(pv_coverage_report *report);
PV_MUST_USE bool pv_write_cobertura(pv_coverage_report *report);
PV_MUST_USE bool pv_write_file_table(pv_coverage_report *report);
PV_MUST_USE bool pv_write_function_tables(pv_coverage_report *report);

pv_coverage_summary pv_report_total(const pv_coverage_report *report);

/* 0 if there is nothing to cover. */
static inline double pv_covered_share(pv_measure measure) {
    return measure.total ? (double)measure.covered / (double)measure.total : 0;
}

/* Refuses a report whose `what` ("lines") would take more bytes than the expansion limit allows. */
PV_MUST_USE bool pv_may_write(const pv_coverage_report *report, uint64_t bytes, const char *what);
/* The same for a format that takes at least this much for each line of source. */
PV_MUST_USE bool pv_may_write_lines(const pv_coverage_report *report, uint64_t bytes_of_a_line);

/* The function's name, demangled if the flags say so. It lasts until the next call. */
PV_MUST_USE bool pv_shown_name(pv_coverage_report *report, const pv_covered_function *function, pv_string *name);

#endif
