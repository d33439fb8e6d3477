#include "model/summary.h"

const uint32_t pv_standard_cutoffs[PV_STANDARD_CUTOFFS] = {10000,  100000, 200000, 300000, 400000, 500000,
                                                           600000, 700000, 800000, 900000, 950000, 990000,
                                                           999000, 999900, 999990, 999999};

/* floor(total * cutoff / scale), exactly, without 128-bit arithmetic. */
static uint64_t share_of(uint64_t total, uint64_t cutoff) {
    return (total / PV_CUTOFF_SCALE * cutoff) + (total % PV_CUTOFF_SCALE * cutoff / PV_CUTOFF_SCALE);
}

void pv_histogram_cut(pv_histogram *histogram, pv_cutoff *entries, size_t count) {
    const uint64_t *rising = histogram->nonzero.items;
    size_t left = histogram->nonzero.count;
    if (!histogram->sorted) pv_sort(histogram->nonzero.items, left, sizeof *rising, pv_compare_u64);
    histogram->sorted = true;

    uint64_t sum = 0;
    uint64_t smallest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t wanted = share_of(histogram->total, entries[i].cutoff);
        /* Equal counts are taken together. */
        while (left > 0 && (sum < wanted || rising[left - 1] == smallest)) {
            smallest = rising[--left];
            sum = pv_add_sat(sum, smallest);
        }
        entries[i].min_count = smallest;
        entries[i].counts = histogram->nonzero.count - left;
    }
}

void pv_histogram_cut_standard(pv_histogram *histogram, pv_cutoff entries[PV_STANDARD_CUTOFFS]) {
    for (size_t i = 0; i < PV_STANDARD_CUTOFFS; i++) entries[i].cutoff = pv_standard_cutoffs[i];
    pv_histogram_cut(histogram, entries, PV_STANDARD_CUTOFFS);
}

void pv_histogram_free(pv_context *ctx, pv_histogram *histogram) { PV_VEC_FREE(ctx, &histogram->nonzero); }
