/* Renaming, and reshaping sample profiles. */
#ifndef PROFVET_TRANSFORM_H
#define PROFVET_TRANSFORM_H

#include "profvet.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Functions that meet in one of these calls add up as in a merge, with the same findings. After a failure other than
 * PV_BAD_ARGUMENT the profile can only be freed. */

typedef struct pv_renaming {
    pv_string from, to;
} pv_renaming;

/* Renames each mention of a name once, also one known only by its hash. Of two renamings of a name the first holds.
 * It copies the strings. */
pv_status pv_profile_rename(pv_profile *profile, const pv_renaming *renamings, size_t count);

typedef struct pv_cold_options {
    size_t size;
    bool merge;         /* cut each cold context to its last frames */
    bool trim;          /* drop each cold context; with `merge`, each that is still cold */
    uint32_t frames;    /* that a merged context keeps; default 1 */
    uint32_t cutoff;    /* of the summary's entry that gives the threshold, in millionths; default 999999 */
    uint64_t threshold; /* a context with a lower total is cold; by default the summary says */
} pv_cold_options;

/* These are for sample profiles. The first two leave one without contexts as it is. */

pv_status pv_sample_reduce_cold(pv_profile *profile, const pv_cold_options *options);
/* Makes each context an inlined callee of its caller's context. One whose caller has none joins the plain function of
 * its name; with `copy_into_base`, the others also do. */
pv_status pv_sample_nest(pv_profile *profile, bool copy_into_base);
/* Adds contexts up by function. Without contexts, makes inlined callees functions, and leaves calls in their place. */
pv_status pv_sample_flatten(pv_profile *profile);
/* Drops the functions with the lowest totals until pv_write with these options takes at most `size` bytes, and reports
 * them. PV_REFUSED if none would be left. A failure leaves the profile as it was. */
pv_status pv_sample_fit(pv_profile *profile, const pv_write_options *options, uint64_t size);

#ifdef __cplusplus
}
#endif

#endif
