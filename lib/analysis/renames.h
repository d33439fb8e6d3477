/* The renamings between two compared profiles, and how much of the stale base they would mend. */
#ifndef PV_ANALYSIS_RENAMES_H
#define PV_ANALYSIS_RENAMES_H

#include "analysis/name_census.h"
#include "core/out.h"

typedef struct pv_found_renames {
    pv_renames figures; /* first, since callers hold a pointer to it */
    pv_name_census census;
    pv_arena arena; /* holds the names that are GUIDs */
    PV_VEC(pv_renamed) pairs;
} pv_found_renames;

/* Release the result even after a failure. */
PV_MUST_USE bool pv_recognise_renames(pv_context *ctx, const pv_comparison *compared, pv_found_renames *found);
void pv_found_renames_release(pv_found_renames *found);

/* Ends the finding on a stale baseline with what to do: rename its functions if that is enough, or else replace it. */
void pv_say_staleness_remedy(pv_out *message, const pv_comparison *compared, const char *base_name,
                             double allowed_percent);

#endif
