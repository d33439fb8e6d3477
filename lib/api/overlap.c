/* The public calls of profvet/counts.h. */
#include "analysis/counts.h"
#include "api/profile.h"

pv_status pv_hot_threshold(const pv_profile *profile, uint64_t *threshold) {
    pv_call_begin(profile->ctx, NULL);
    return pv_call_finish(profile->ctx, pv_find_hot_threshold(profile->ctx, profile, threshold));
}
