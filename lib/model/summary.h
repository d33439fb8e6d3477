/* The distribution of counts, from which compilers take their hot and cold thresholds. Both families use it. */
#ifndef PV_MODEL_SUMMARY_H
#define PV_MODEL_SUMMARY_H

#include "core/saturate.h"
#include "core/sort.h"
#include "core/vec.h"

enum { PV_STANDARD_CUTOFFS = 16 };

extern const uint32_t pv_standard_cutoffs[PV_STANDARD_CUTOFFS];

enum { PV_SMALL_COUNTS = 1024 };

/* Zeroed, it is empty. Most counts are small, and need no sorting. */
typedef struct pv_histogram {
    uint64_t counts, total, max;
    uint64_t times[PV_SMALL_COUNTS]; /* of each small count */
    PV_VEC(pv_keyed) large;
} pv_histogram;

PV_MUST_USE static inline bool pv_histogram_add(pv_context *ctx, pv_histogram *histogram, uint64_t count) {
    histogram->counts++;
    histogram->total = pv_add_sat(histogram->total, count);
    histogram->max = pv_max(histogram->max, count);
    if (count >= PV_SMALL_COUNTS) return PV_PUSH(ctx, &histogram->large, (pv_keyed){.key = count});
    histogram->times[count]++;
    return true;
}

/* Fills in each entry from its `cutoff`. The cutoffs must rise, and be at most PV_CUTOFF_SCALE. */
PV_MUST_USE bool pv_histogram_cut(pv_context *ctx, pv_histogram *histogram, pv_cutoff *entries, size_t count);
void pv_histogram_free(pv_context *ctx, pv_histogram *histogram);

#endif
