/* The totals of each function and file. */
#ifndef PV_ANALYSIS_COVERAGE_SUMMARY_H
#define PV_ANALYSIS_COVERAGE_SUMMARY_H

#include "analysis/coverage/coverage.h"

/* Fills in the groups and the summary of each file, from the measures of the functions. */
PV_MUST_USE bool pv_summarise_coverage(pv_coverage *coverage);

pv_coverage_summary pv_function_summary(const pv_coverage *coverage, const pv_covered_function *function);

#endif
