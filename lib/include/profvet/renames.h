/* Functions that changed their names between two profiles. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* Why two names are taken for one function. docs/diff.md gives the conditions. */
typedef enum pv_rename_reason {
    PV_SAME_SYMBOL,    /* under another path or linkage */
    PV_SAME_DEMANGLED, /* as after a new Rust crate hash */
    PV_SAME_CODE,      /* a hash and shape that no other function has */
} pv_rename_reason;

/* A name that only the base has, and the name that stands for it in the new profile. The library allocates it, and may
 * add members at the end. */
typedef struct pv_renamed {
    pv_rename_reason reason;
    pv_string name[PV_SIDES]; /* as pv_profile_rename takes them, so a GUID is decimal */
    uint64_t name_hash[PV_SIDES];
    uint64_t hash[PV_SIDES];  /* of one of the name's records; 0 if there is none */
    uint64_t count[PV_SIDES]; /* of all its records, or of its contexts and inlined copies */
    double share[PV_SIDES];   /* in percent of that side's total */
    bool edited;              /* its code changed too, so the new name alone does not make its counts apply */
} pv_renamed;

/* The library allocates it, and may add members at the end. */
typedef struct pv_renames {
    size_t count;
    uint64_t mended_count; /* the part of the comparison's stale_count that applies again under the new names */
    double stale_after;    /* what then stays stale, in percent of the base's total */
    bool too_costly;       /* the demangler's budget ran out, so no pair rests on demangled names */
} pv_renames;

/* [alone, gives] Pairs names that a comparison lost with names that it gained. A name with several equally good
 * partners gets none. The comparison's profiles must stay unchanged until the result is freed. Fails only for lack of
 * memory, and `*renames` is then NULL. */
PV_API pv_status pv_find_renames(const pv_comparison *comparison, pv_renames **renames);
/* [alone, takes] Frees the result of pv_find_renames. NULL is allowed. */
PV_API void pv_renames_free(pv_renames *renames);
/* [any, lends] Returns a pair, or NULL past the last. The one with the largest count in the base comes first. */
PV_API const pv_renamed *pv_renamed_at(const pv_renames *renames, size_t index);
/* [shared, plain] Says whether a change of that comparison is the loss or the gain of a function that was paired. */
PV_API bool pv_change_is_renamed(const pv_renames *renames, const pv_change *change);
