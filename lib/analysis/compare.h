/* Two profiles, function by function: what changed, how stale the base is, and how much they overlap. */
#ifndef PV_ANALYSIS_COMPARE_H
#define PV_ANALYSIS_COMPARE_H

#include "analysis/match.h"
#include "model/sample.h"

/* A sum of shares is not exact, and equal profiles must meet a threshold of 100%. */
#define PV_PERCENT_TOLERANCE 1e-7

/* A profile under analysis. */
typedef struct pv_subject {
    const pv_profile *profile;
    const pv_sample *sample; /* its sample model, from which contexts are spelled */
    const char *name;        /* for messages */
} pv_subject;

typedef PV_VEC(pv_change) pv_change_list;

typedef struct pv_compared {
    pv_comparison figures; /* first, since callers hold a pointer to it */
    pv_arena arena;        /* holds the names that are GUIDs */
    pv_change_list changes;
    size_t first[PV_STEADY + 2]; /* where each kind starts among the changes, and where the last ends */
} pv_compared;

/* Refuses profiles whose kinds do not mix. */
PV_MUST_USE bool pv_require_comparable(pv_context *ctx, const pv_subject *base, const pv_profile *current);
/* Release the result even after a failure. */
PV_MUST_USE bool pv_compare_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current,
                                     uint32_t release, pv_compared *result);
void pv_compared_release(pv_compared *compared);

/* Sets the members of a change that name its function. */
PV_MUST_USE bool pv_name_change(pv_arena *arena, const pv_profile *profile, const pv_candidate *function,
                                pv_change *change);
/* For sorting changes: heaviest first, then by the function's own name. */
int pv_compare_weights(const void *left, const void *right);

static inline double pv_percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }
static inline bool pv_change_is_stale(const pv_change *change) {
    return change->kind == PV_CHANGED || (change->kind == PV_LOST && !change->still_sampled);
}

#endif
