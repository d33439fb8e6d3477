/* Which function of a profile stands for which function of another profile, or of a build. Every comparison and every
 * policy takes its answer from here. lookup.h has the compiler's rules. */
#ifndef PV_ANALYSIS_MATCH_H
#define PV_ANALYSIS_MATCH_H

#include "analysis/lookup.h"

typedef struct pv_candidate {
    pv_function function;        /* a context or a GUID is not spelled, so its name has only a size */
    size_t index;                /* in its profile */
    uint64_t name_key, hash_key; /* what the compiler compares */
    uint8_t stage;
    bool paired;
    bool other_scheme; /* the compiler computes its hash in another way than the profile's maker did */
} pv_candidate;

/* The functions that have counts. A memory profile's records have none, and are compared apart. */
static inline size_t pv_counted_functions(const pv_profile *profile) {
    return pv_profile_family(profile) == PV_MEMPROF ? 0 : pv_profile_function_count(profile);
}

pv_candidate pv_candidate_at(const pv_profile *profile, size_t index);

/* A side that lacks the function is NULL. `same_code` says that the hashes agree, so that the counts of one side apply
 * to the other. Returns false after a reported failure. */
typedef bool (*pv_pair_fn)(void *user, const pv_candidate *base, const pv_candidate *current, bool same_code);

/* Visits each function of the stages that both profiles have once, with its partner if it has one. */
PV_MUST_USE bool pv_match_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current, uint32_t release,
                                   pv_pair_fn visit, void *user);

/* A build's functions, sorted for lookup in one profile. Free `functions`. */
typedef struct pv_build_index {
    PV_VEC(pv_build_function) functions;
    bool has_hashes;
    pv_context *ctx;
    uint32_t release;
    unsigned stages;
    pv_digests digests;
    /* What follows from the profile is worked out at the first lookup. */
    const pv_profile *profile;
    unsigned compared_stages;
    pv_digest_rule rule;
    PV_VEC(uint8_t) symbol_verdicts; /* for each name of a sample profile, once it has been sought */
} pv_build_index;

void pv_free_build_index(pv_build_index *index);

PV_MUST_USE bool pv_index_build(pv_context *ctx, const pv_build *build, pv_build_index *index);
/* The build that `fresh` was sampled from, as far as it shows: every function that it mentions anywhere. */
PV_MUST_USE bool pv_index_sampled_build(pv_context *ctx, const pv_profile *fresh, const pv_profile *profile,
                                        pv_build_index *index);

/* False for a record of the stage of context-sensitive PGO that the build was not instrumented for. */
bool pv_build_has_stage_of(pv_build_index *build, const pv_profile *profile, const pv_candidate *function);
/* Both return PV_STEADY, PV_LOST, or PV_CHANGED with the hash that the build has. Running out of memory sets the
 * context's status. */
pv_change_kind pv_match_in_build(pv_build_index *build, const pv_profile *profile, const pv_candidate *function,
                                 uint64_t *build_hash);
pv_change_kind pv_match_body_in_build(pv_build_index *build, const pv_profile *profile, const pv_sample_body *body,
                                      uint64_t *build_hash);

#endif
