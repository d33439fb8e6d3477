/* The sum of some runs of one module, section by section. It knows nothing of records: those can share counters, and a
 * correlated file has none. */
#ifndef PV_MERGE_SECTION_SUMS_H
#define PV_MERGE_SECTION_SUMS_H

#include "formats/raw/reader.h"

typedef struct pv_section_sums {
    uint64_t *counters; /* stop at 2^64-1; for a coverage byte, the weight of the runs that covered it */
    uint8_t *bitmap;
    size_t counter_count, bitmap_size;
} pv_section_sums;

/* A sum of no runs that are like `run`. */
PV_MUST_USE bool pv_section_sums_init(pv_section_sums *sums, const pv_raw_run *run, pv_arena *arena);
void pv_section_sums_add(pv_section_sums *sums, const pv_raw_run *run, uint64_t weight);

#endif
