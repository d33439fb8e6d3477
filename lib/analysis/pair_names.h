/* Decides which name that only the base has stands for which name that only the new profile has. */
#ifndef PV_ANALYSIS_PAIR_NAMES_H
#define PV_ANALYSIS_PAIR_NAMES_H

#include "analysis/name_census.h"

/* Sets `partner` and `reason` of each name that it pairs. `input_size` sets the demangler's budget, and `*too_costly`
 * says whether that ran out. */
PV_MUST_USE bool pv_pair_names(pv_name_census *census, uint64_t input_size, bool *too_costly);

#endif
