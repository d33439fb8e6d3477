#include "model/summary.h"

const uint32_t pv_standard_cutoffs[PV_STANDARD_CUTOFFS] = {10000,  100000, 200000, 300000, 400000, 500000,
                                                           600000, 700000, 800000, 900000, 950000, 990000,
                                                           999000, 999900, 999990, 999999};

/* floor(total * cutoff / scale), exactly, without 128-bit arithmetic. */
static uint64_t share_of(uint64_t total, uint64_t cutoff) {
    return (total / PV_CUTOFF_SCALE * cutoff) + (total % PV_CUTOFF_SCALE * cutoff / PV_CUTOFF_SCALE);
}

/* The counts from the largest down, with equal ones taken together. */
typedef struct descent {
    size_t large_left, small_left;
    uint64_t sum, smallest, taken;
} descent;

static bool descend(const pv_histogram *histogram, descent *at) {
    const pv_keyed *large = histogram->large.items;
    uint64_t times = 0;
    if (at->large_left) {
        at->smallest = large[at->large_left - 1].key;
        for (; at->large_left && large[at->large_left - 1].key == at->smallest; at->large_left--) times++;
    } else {
        while (at->small_left && !histogram->times[at->small_left]) at->small_left--;
        if (at->small_left == 0) return false;
        at->smallest = at->small_left--;
        times = histogram->times[at->smallest];
    }
    at->sum = pv_add_sat(at->sum, pv_mul_sat(at->smallest, times));
    at->taken += times;
    return true;
}

bool pv_histogram_cut(pv_context *ctx, pv_histogram *histogram, pv_cutoff *entries, size_t count) {
    if (!pv_sort_keyed(ctx, histogram->large.items, histogram->large.count)) return false;
    descent at = {.large_left = histogram->large.count, .small_left = PV_SMALL_COUNTS - 1};
    for (size_t i = 0; i < count; i++) {
        uint64_t wanted = share_of(histogram->total, entries[i].cutoff);
        while (at.sum < wanted && descend(histogram, &at)) {}
        entries[i].min_count = at.smallest;
        entries[i].counts = at.taken;
    }
    return true;
}

void pv_histogram_free(pv_context *ctx, pv_histogram *histogram) { PV_VEC_FREE(ctx, &histogram->large); }
