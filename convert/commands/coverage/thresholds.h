/* --fail-under: the least share of each measure that must be covered. */
#ifndef PROFVET_COMMANDS_COVERAGE_THRESHOLDS_H
#define PROFVET_COMMANDS_COVERAGE_THRESHOLDS_H

#include "job/job.h"

enum { COVERAGE_MEASURES = 6 };

typedef struct thresholds {
    given_real least[COVERAGE_MEASURES];
} thresholds;

/* Each word is MEASURE=P,... Complains and returns false if one is malformed. */
bool parse_thresholds(const word_list *words, thresholds *wanted);
/* Prints a finding for each total that is too low, and then returns false. */
bool meets_thresholds(job *run, const thresholds *wanted, const pv_coverage_summary *totals);

#endif
