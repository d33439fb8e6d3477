/* Counts below zero. A mapping derives most counts by subtraction, which takes for granted that no update of a counter
 * is lost, and that each call returns once. */
#ifndef PV_ANALYSIS_COVERAGE_NEGATIVE_H
#define PV_ANALYSIS_COVERAGE_NEGATIVE_H

#include "analysis/coverage/coverage.h"

/* NULL if it has none. Code is preferred to a branch or a gap, since it shows in more reports. */
const pv_region *pv_first_negative_region(const pv_covered_function *function);

/* Warns of each function that has one, and counts them in the tally. */
void pv_report_negative_counts(pv_coverage *coverage);

#endif
