/* Which function of a profile stands for which function of another profile, or of a build. Every comparison and every
 * policy takes its answer from here. Names and hashes are compared as they are stored. */
#ifndef PV_ANALYSIS_MATCH_H
#define PV_ANALYSIS_MATCH_H

#include "core/vec.h"

typedef struct pv_candidate {
    pv_function function; /* a context or a GUID is not spelled, so its name has only a size */
    size_t index;         /* in its profile */
    bool paired;
} pv_candidate;

pv_candidate pv_candidate_at(const pv_profile *profile, size_t index);

/* A side that lacks the function is NULL. `same_code` says that the hashes agree, so that the counts of one side apply
 * to the other. Returns false after a reported failure. */
typedef bool (*pv_pair_fn)(void *user, const pv_candidate *base, const pv_candidate *current, bool same_code);

/* Visits each function of both profiles once, with its partner if it has one. */
PV_MUST_USE bool pv_match_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current, pv_pair_fn visit,
                                   void *user);

/* A build's functions, sorted for lookup. Free `functions`. */
typedef struct pv_build_index {
    PV_VEC(pv_build_function) functions;
    bool has_hashes;
} pv_build_index;

PV_MUST_USE bool pv_index_build(pv_context *ctx, const pv_build *build, pv_build_index *index);
/* Returns PV_STEADY, PV_LOST, or PV_CHANGED with the hash that the build has. */
pv_change_kind pv_match_in_build(const pv_build_index *build, const pv_profile *profile, const pv_candidate *function,
                                 uint64_t *build_hash);

#endif
