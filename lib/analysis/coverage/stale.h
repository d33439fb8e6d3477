/* The functions that the profile does not fit. Their cause is known only once all binaries have been added. */
#ifndef PV_ANALYSIS_COVERAGE_STALE_H
#define PV_ANALYSIS_COVERAGE_STALE_H

#include "analysis/coverage/coverage.h"
#include "model/instr.h"

/* A function as an object's record has it. */
typedef struct pv_mapped_function {
    pv_name name;
    uint64_t function_hash;
    const pv_shape *shape;
    const char *source; /* of the object; or NULL */
    uint64_t offset;
} pv_mapped_function;

typedef enum pv_misfit { PV_FITS, PV_OTHER_HASH, PV_TOO_FEW_COUNTERS, PV_SHORT_BITMAP } pv_misfit;

typedef struct pv_stale_function {
    pv_mapped_function mapped;
    pv_misfit misfit;
    bool left_out;
} pv_stale_function;

/* A zeroed one is empty. */
typedef struct pv_stale_functions {
    PV_VEC(pv_stale_function) all;
    pv_map by_hashes;
} pv_stale_functions;

void pv_stale_functions_free(pv_context *ctx, pv_stale_functions *stale);

/* A function that several objects have is kept once. */
PV_MUST_USE bool pv_add_stale_function(pv_context *ctx, pv_stale_functions *stale, const pv_stale_function *function);

/* Warns of each, and lists it among the coverage's omissions. `record_is_used` says of each of the profile's records
 * whether some mapping has its name and hash. */
PV_MUST_USE bool pv_report_stale_functions(pv_coverage *coverage, const pv_stale_functions *stale,
                                           const pv_instr *profile, const bool *record_is_used);

#endif
