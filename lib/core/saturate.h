/* Arithmetic that stops at 2^64-1 instead of wrapping. */
#ifndef PV_CORE_SATURATE_H
#define PV_CORE_SATURATE_H

#include "core/base.h"

static inline uint64_t pv_add_sat(uint64_t a, uint64_t b) {
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t pv_mul_sat(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* base + weight * count. Sets *overflow if that does not fit, and never clears it. */
static inline uint64_t pv_add_weighted(uint64_t base, uint64_t count, uint64_t weight, bool *overflow) {
    uint64_t result;
    if (PV_UNLIKELY(__builtin_mul_overflow(count, weight, &result) || __builtin_add_overflow(base, result, &result))) {
        *overflow = true;
        return UINT64_MAX;
    }
    return result;
}

#endif
