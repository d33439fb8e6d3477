/* What compilers conclude from a profile's counts. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* [alone, plain] Finds the least count that is hot: the counts from it up hold 99% of the sum. It is never 0. Unlike a
 * pv_summary, it takes each context apart, both passes of a context-sensitive profile, and the total of a sampled body
 * that has no lines. Fails only for lack of memory. */
PV_API pv_status pv_hot_threshold(const pv_profile *profile, uint64_t *threshold);
/* [shared, lends] The summary's first cutoff from PV_HOT_CUTOFF up, or NULL if it has none. */
PV_API const pv_cutoff *pv_summary_hot_cutoff(const pv_summary *summary);
/* [shared, plain] Estimates how often a sampled body was entered: by its head count if it is a context that has one,
 * and otherwise by the samples at its first location. */
PV_API uint64_t pv_sample_entry_estimate(const pv_profile *profile, const pv_sample_body *body);
