/* Works out the counts of a report's files on the caller's threads, while this one writes the files before them. */
#ifndef PV_ANALYSIS_COVERAGE_WRITE_COUNTED_FILES_H
#define PV_ANALYSIS_COVERAGE_WRITE_COUNTED_FILES_H

#include "analysis/coverage/write/report.h"

/* The counts last for the call. False after a reported failure. */
typedef bool (*pv_take_counts_fn)(void *user, size_t index, const pv_file_counts *counts);

/* Calls `take` for each of the report's files in turn, on this thread. `flags` are those of pv_count_file. */
PV_MUST_USE bool pv_for_each_counted_file(const pv_coverage_report *report, uint64_t flags, pv_take_counts_fn take,
                                          void *user);

#endif
