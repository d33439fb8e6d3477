/* One file's segments, lines and branches, with the counts of all its functions added up. */
#ifndef PV_ANALYSIS_COVERAGE_FILE_COUNTS_H
#define PV_ANALYSIS_COVERAGE_FILE_COUNTS_H

#include "analysis/coverage/line_branches.h"
#include "analysis/coverage/segments.h"

/* It serves file after file. */
typedef struct pv_file_counter {
    pv_context *ctx; /* gives it memory, and frees it even after the coverage */
    const pv_coverage *coverage;
    pv_segmenter segmenter;
    PV_VEC(pv_line_run) lines;
    pv_line_branches branches;
} pv_file_counter;

static inline pv_file_counter pv_file_counter_for(const pv_coverage *coverage) {
    return (pv_file_counter){.ctx = coverage->ctx, .coverage = coverage};
}

void pv_file_counter_free(pv_file_counter *counter);

/* Gives segments, lines and branches, which last until the counter's next use. It heeds the flags
 * PV_COVERAGE_SKIP_BRANCHES and PV_COVERAGE_SEPARATE_BRANCHES. */
PV_MUST_USE bool pv_count_file(pv_file_counter *counter, const pv_source_file *file, uint64_t flags,
                               pv_file_counts *counts);

#endif
