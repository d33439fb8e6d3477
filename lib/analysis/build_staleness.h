/* Which counts of a profile no longer apply to a build. */
#ifndef PV_ANALYSIS_BUILD_STALENESS_H
#define PV_ANALYSIS_BUILD_STALENESS_H

#include "analysis/compare.h"

typedef struct pv_staleness {
    uint64_t total, stale;
    uint64_t unjudged; /* the samples of functions that the build has, but without lines */
    bool other_stage;  /* the profile has only one stage of context-sensitive PGO, and the build only the other */
    /* In these the profile is the base, and the build is the new side. Only kind, name_hash, hash and count are set. A
     * function can have several. For lines, hash[PV_BASE] is the offset at fault. */
    pv_change_list culprits, without_lines;
} pv_staleness;

static inline bool pv_is_line_based(const pv_profile *profile) {
    return pv_profile_family(profile) == PV_SAMPLE && !(pv_sample_flags(profile) & PV_SAMPLE_PROBES);
}

/* Free the result's lists, even after a failure. */
PV_MUST_USE bool pv_measure_staleness(pv_context *ctx, const pv_profile *profile, const pv_build *build,
                                      const pv_stale_limit *limit, pv_staleness *result);
/* stale-profile. False only if the check could not be completed. */
PV_MUST_USE bool pv_judge_build_staleness(pv_context *ctx, const pv_profile *profile, const pv_build *build,
                                          const pv_stale_limit *limit);

PV_MUST_USE bool pv_find_shared_function(pv_context *ctx, const pv_profile *profile, const pv_build *build,
                                         bool *shared);

#endif
