/* MC/DC: which test vectors of a decision ran, and which conditions they cover. */
#ifndef PV_ANALYSIS_COVERAGE_DECISIONS_H
#define PV_ANALYSIS_COVERAGE_DECISIONS_H

#include "analysis/coverage/coverage.h"
#include "core/parse.h"
#include "model/record.h"

/* How many bytes of bitmap the mapping's decisions use. */
uint64_t pv_bitmap_size_needed(const pv_mapping *mapping, const pv_extras *counted);

/* Gives an array in `arena` with a result for each of the mapping's decisions, or NULL after a reported failure. No
 * vector ran of a decision that lies beyond the end of the bitmap. The work is charged to `ps`, at `place`. */
PV_MUST_USE const pv_coverage_decision *pv_evaluate_decisions(pv_parse *ps, pv_place place, const pv_mapping *mapping,
                                                              const pv_extras *counted, pv_arena *arena);

#endif
