/* Adds the records of binaries to a coverage, and keeps track of what was damaged. */
#ifndef PV_ANALYSIS_COVERAGE_LOAD_H
#define PV_ANALYSIS_COVERAGE_LOAD_H

#include "analysis/coverage/coverage.h"
#include "model/instr.h"

/* Makes the coverage's loader. `profile` and `profile_source` may be NULL. */
PV_MUST_USE bool pv_begin_loading(pv_coverage *coverage, const pv_coverage_options *options, const pv_instr *profile,
                                  const char *profile_source);
void pv_free_loader(pv_coverage *coverage);

/* The outcome is the status of the call in progress. After PV_NO_MEMORY or PV_OVER_LIMIT the coverage can only be
 * freed. */
void pv_load_binary(pv_coverage *coverage, pv_string bytes, const pv_coverage_input *input);
/* Lists an object as bad. `source` may be NULL. */
PV_MUST_USE bool pv_omit_object(pv_coverage *coverage, const char *source);

/* Gives the warnings, and frees what only loading needed. False after a finding. */
PV_MUST_USE bool pv_end_loading(pv_coverage *coverage);

#endif
