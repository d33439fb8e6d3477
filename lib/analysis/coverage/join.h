/* Gives a mapping the counts that the profile has for it, and makes it one of the coverage's functions. */
#ifndef PV_ANALYSIS_COVERAGE_JOIN_H
#define PV_ANALYSIS_COVERAGE_JOIN_H

#include "analysis/coverage/stale.h"

/* Set `coverage` and `profile` in a zeroed one. */
typedef struct pv_joiner {
    pv_coverage *coverage;
    const pv_instr *profile; /* or NULL */
    pv_map by_name_and_files;
    pv_arena scratch;
    bool *record_is_used;    /* for each of the profile's records */
    uint8_t *stages_of_name; /* for each of its names, the PV_..._STAGE bits of the records with that name */
    pv_stale_functions stale;
} pv_joiner;

PV_MUST_USE bool pv_joiner_begin(pv_joiner *joiner);
void pv_joiner_free(pv_joiner *joiner);

/* Adds it, unless the profile does not fit it or a function of its name and files is there already. */
PV_MUST_USE bool pv_join_function(pv_joiner *joiner, pv_parse *ps, const pv_mapped_function *mapped);

#endif
