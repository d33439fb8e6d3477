#include "core/vec.h"

#include "core/saturate.h"

#include <stdlib.h>

bool pv_vec_grow(pv_context *ctx, void *items_pointer, size_t *capacity, size_t count, uint64_t extra,
                 size_t item_size) {
    uint64_t wanted = pv_max(pv_add_sat(count, extra), pv_max(8, pv_add_sat(*capacity, *capacity / 2)));
    void *items;
    memcpy((void *)&items, items_pointer, sizeof items);
    items = pv_resize(ctx, items, *capacity * item_size, pv_mul_sat(wanted, item_size));
    if (!items) return false;
    memcpy(items_pointer, (const void *)&items, sizeof items);
    *capacity = (size_t)wanted;
    return true;
}

void pv_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    if (count > 1) qsort(items, count, item_size, compare);
}
