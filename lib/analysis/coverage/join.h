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

/* What the profile has for a function. */
typedef struct pv_counted {
    const pv_record *record; /* with its name and hash; or NULL */
    uint8_t stages;          /* of the records with its name */
} pv_counted;

/* Any thread can call these two. */
PV_PREFETCHER pv_prefetch_counted(const pv_joiner *joiner, uint64_t name_hash) {
    if (joiner->profile) pv_names_prefetch(&joiner->profile->names, name_hash);
}
pv_counted pv_find_counted(const pv_joiner *joiner, uint64_t name_hash, uint64_t function_hash);

/* Makes room for this many more functions, so that joining them does not move the others. */
PV_MUST_USE bool pv_expect_functions(pv_joiner *joiner, size_t count);
/* For a function that will be joined soon. */
void pv_prefetch_join(const pv_joiner *joiner, const pv_name *name, const pv_shape *shape, pv_counted counted);
/* Adds it, unless the profile does not fit it or a function of its name and files is there already. `own_path` is the
 * recorded path of its file ID 0. */
PV_MUST_USE bool pv_join_function(pv_joiner *joiner, pv_parse *ps, const pv_mapped_function *mapped, pv_string own_path,
                                  pv_counted counted);

#endif
