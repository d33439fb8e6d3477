/* ASan would not see an index just past a vector's items, since it lies in the spare room. So short ones get none. */
#include "core/vec.h"
#include "harness/wrap.h"

enum { LONGEST_EXACT = 32 };

PVF_WRAP(bool, pv_vec_grow, pv_context *ctx, void **items, size_t *capacity, size_t count, uint64_t extra,
         size_t size) {
    if (count > LONGEST_EXACT || extra > LONGEST_EXACT)
        return real_pv_vec_grow(ctx, items, capacity, count, extra, size);
    void *longer = pv_resize(ctx, *items, *capacity * size, (count + extra) * size);
    if (!longer) return false;
    *items = longer;
    *capacity = count + (size_t)extra;
    return true;
}
