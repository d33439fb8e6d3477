/* Changing a profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* PV_BAD_ARGUMENT leaves the profile as it was. After another failure it can only be freed, unless the comment says
 * otherwise. The strings that these calls take may be ones that the profile has lent. */

/* `name` is a function's name, or its context without the brackets. */
typedef bool (*pv_keep_fn)(void *user, pv_string name);

/* [alone, plain] Drops each function for which `keep` returns false. Returns PV_OVER_LIMIT, with the profile as it was,
 * if its contexts are too long to spell within the expansion limit. */
PV_API pv_status pv_profile_filter(pv_profile *profile, pv_keep_fn keep, void *user);
/* [alone, plain] Drops each name whose records all have only zero counters and bitmaps, as llvm-profdata's --sparse
 * does. It leaves a sample profile as it is. */
PV_API pv_status pv_profile_drop_unused(pv_profile *profile);

/* These are for sample profiles, and return PV_BAD_ARGUMENT for others. */

/* [alone, plain] Turns each GUID that matches one of `names`, with or without its .llvm.N suffix, into that name.
 * Returns PV_BAD_ARGUMENT if a name holds a NUL byte. */
PV_API pv_status pv_sample_name_guids(pv_profile *profile, const pv_string *names, size_t count);
/* [alone, plain] Adds names to the symbol list. Returns PV_BAD_ARGUMENT if one holds a NUL byte. */
PV_API pv_status pv_sample_add_symbols(pv_profile *profile, const pv_string *symbols, size_t count);
/* [alone, plain] Empties the symbol list. */
PV_API pv_status pv_sample_drop_symbols(pv_profile *profile);
/* [alone, plain] Sets PV_SAMPLE_FS_DISCRIMINATORS, for a profile from a format that has no such flag. */
PV_API pv_status pv_sample_mark_flow_sensitive(pv_profile *profile);
/* [alone, plain] Keeps only the low `bits` bits of each discriminator, and adds up the counts that then share a
 * location. A profile without PV_SAMPLE_FS_DISCRIMINATORS stays as it is. */
PV_API pv_status pv_sample_mask_discriminators(pv_profile *profile, unsigned bits);

typedef struct pv_supplement_options {
    size_t size;
    uint64_t cold_threshold; /* counts up to this are cold; by default the profile's summary says */
    uint64_t min_counters;   /* smaller functions are left alone; default 10 */
    bool has_max_zero_share;
    double max_zero_share; /* with more zero counters, a function is marked and not scaled; default 0.7 */
} pv_supplement_options;

/* [alone, plain] Scales up, or marks hot or warm, each cold function of an instrumentation profile that the samples
 * show running. Returns PV_REFUSED if either profile is of the wrong family or `profile` is single-byte coverage, and
 * PV_BAD_ARGUMENT if they are of two contexts. A failure leaves the profile as it was. */
PV_API pv_status pv_profile_supplement(pv_profile *profile, const pv_profile *samples,
                                       const pv_supplement_options *options);

/* The next four calls can give several functions one name or context. Those add up as in a merge, with the same
 * findings. */

typedef struct pv_renaming {
    pv_string from, to;
} pv_renaming;

/* [alone, plain] Renames functions wherever they are named, even if only by a hash. Renamings do not chain, and the
 * first for a name wins. Returns PV_BAD_ARGUMENT if a new name is empty or holds a NUL byte. */
PV_API pv_status pv_profile_rename(pv_profile *profile, const pv_renaming *renamings, size_t count);

typedef struct pv_cold_options {
    size_t size;
    bool merge;         /* cut each cold context to its last frames */
    bool trim;          /* drop each cold context; with `merge`, each that is still cold */
    uint32_t frames;    /* that a merged context keeps; default 1 */
    uint32_t cutoff;    /* of the summary's entry that gives the threshold, in millionths; default 999999 */
    uint64_t threshold; /* a context with a lower total is cold; by default the summary says */
} pv_cold_options;

/* These are for sample profiles, and return PV_BAD_ARGUMENT for others. The first two leave a profile without contexts
 * as it is. */

/* [alone, plain] Merges or drops the cold contexts, as the options say. Returns PV_BAD_ARGUMENT for a cutoff above
 * PV_COLD_CUTOFF. */
PV_API pv_status pv_sample_reduce_cold(pv_profile *profile, const pv_cold_options *options);
/* [alone, plain] Makes each context an inlined callee of its caller's context. A context whose caller has none is added
 * to the plain function of its name. With `copy_into_base` every context is, and the expansion limit bounds those
 * copies. */
PV_API pv_status pv_sample_nest(pv_profile *profile, bool copy_into_base);
/* [alone, plain] Adds up each function's contexts. In a profile without contexts, turns each inlined callee into a
 * function, and leaves a call in its place. */
PV_API pv_status pv_sample_flatten(pv_profile *profile);
