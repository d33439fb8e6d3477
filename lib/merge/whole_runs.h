/* Adds a whole raw file to a sum without making its records. Each layout has its own sums of sections, which go into
 * the sum's records at the end. The caller has ruled out overflow. */
#ifndef PV_MERGE_WHOLE_RUNS_H
#define PV_MERGE_WHOLE_RUNS_H

#include "merge/section_sums.h"

/* Zeroed but for `arena`, it is empty. */
typedef struct pv_whole_runs {
    pv_arena arena;
    PV_VEC(struct pv_layout_sum) layouts;
    pv_map by_layout;
} pv_whole_runs;

void pv_whole_runs_free(pv_whole_runs *whole);

/* Makes the file's records if the sum lacks one of its functions. Otherwise the file stays whole, and only those are
 * made that conflict with the sum's. Leaves the sum as it is. */
PV_MUST_USE bool pv_whole_runs_match(pv_whole_runs *whole, const pv_instr *sum, pv_raw_file *raw);
/* For a file that is still whole after that. Adds all but the records that were made. */
PV_MUST_USE bool pv_whole_runs_add(pv_whole_runs *whole, pv_instr *sum, const pv_raw_file *raw, uint64_t weight);
/* Moves the sums of sections into the sum's records. */
void pv_whole_runs_settle(pv_whole_runs *whole, pv_instr *sum);

#endif
