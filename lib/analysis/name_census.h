/* Every name of two compared profiles, with what each side knows of its function. A renaming applies to a name
 * wherever it stands, so renamings are sought among names, and not among records or contexts. */
#ifndef PV_ANALYSIS_NAME_CENSUS_H
#define PV_ANALYSIS_NAME_CENSUS_H

#include "model/names.h"

typedef struct pv_name_use {
    bool present;
    bool unmatched;   /* the compiler finds no counterpart for it on the other side */
    bool distinctive; /* its code has branches; all functions without any look alike */
    uint64_t hash;    /* the function hash or the probe checksum */
    uint64_t code;    /* a digest of the hashes and shapes of its records; 0 if there are none */
    uint64_t count;
} pv_name_use;

typedef struct pv_name_facts {
    pv_name_use on[PV_SIDES];
    uint32_t stem;    /* the name under which the compiler looks this one up; often itself */
    uint32_t partner; /* the name that it was paired with, or PV_NO_ID */
    pv_rename_reason reason;
} pv_name_facts;

typedef struct pv_name_census {
    pv_context *ctx;
    pv_family family;
    pv_names names;
    PV_VEC(pv_name_facts) facts; /* for each id in `names` */
} pv_name_census;

/* Release the census even after a failure. It borrows the profiles' names. */
PV_MUST_USE bool pv_take_name_census(pv_context *ctx, const pv_comparison *compared, pv_name_census *census);
void pv_name_census_release(pv_name_census *census);

/* Whether only this side has the name, so that it may be one half of a renaming. */
static inline bool pv_is_stray(const pv_name_facts *facts, size_t side) {
    return facts->on[side].unmatched && !facts->on[!side].present;
}

/* The facts on the function that a change is about: for a context, the innermost. NULL if there are none. */
const pv_name_facts *pv_facts_of_change(const pv_name_census *census, const pv_change *change);

#endif
