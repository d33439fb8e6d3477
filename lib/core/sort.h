/* Sorting large arrays in linear time. The scratch memory is the context's, so each can fail. */
#ifndef PV_CORE_SORT_H
#define PV_CORE_SORT_H

#include "core/context.h"

typedef struct pv_keyed {
    uint64_t key;
    uint32_t index;
} pv_keyed;

/* By rising key. Equal keys keep their order. */
PV_MUST_USE bool pv_sort_keyed(pv_context *ctx, pv_keyed *items, size_t count);

typedef pv_string (*pv_text_of_fn)(const void *user, uint32_t index);

/* By the text of each item's index, byte by byte. Equal texts keep their order. Overwrites the keys. Any
 * thread may call `text_of`. */
PV_MUST_USE bool pv_sort_by_text(pv_context *ctx, pv_keyed *items, size_t count, pv_text_of_fn text_of,
                                 const void *user);

#endif
