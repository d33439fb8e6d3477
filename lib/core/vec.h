/* Growing arrays. A zeroed one is empty. The macros evaluate `vec` more than once. */
#ifndef PV_CORE_VEC_H
#define PV_CORE_VEC_H

#include "core/context.h"

#define PV_VEC(type)                                                                                                   \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot stand in parentheses */                      \
        size_t count, capacity;                                                                                        \
    }

/* These two are false after a reported failure. */
#define PV_RESERVE(ctx, vec, extra)                                                                                    \
    ((vec)->capacity - (vec)->count >= (extra) ||                                                                      \
     pv_vec_grow(ctx, (void *)&(vec)->items, &(vec)->capacity, (vec)->count, extra, sizeof *(vec)->items))
#define PV_PUSH(ctx, vec, ...) (PV_RESERVE(ctx, vec, 1) && ((vec)->items[(vec)->count++] = (__VA_ARGS__), true))

#define PV_VEC_FREE(ctx, vec)                                                                                          \
    (pv_release(ctx, (void *)(vec)->items, (vec)->capacity * sizeof *(vec)->items), (void)memset(vec, 0, sizeof *(vec)))

PV_MUST_USE bool pv_vec_grow(pv_context *ctx, void *items_pointer, size_t *capacity, size_t count, uint64_t extra,
                             size_t item_size);

/* qsort that accepts NULL for no items. */
void pv_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));

#endif
