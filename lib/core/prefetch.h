/* Asking for memory before it is read. */
#ifndef PV_CORE_PREFETCH_H
#define PV_CORE_PREFETCH_H

#include "core/base.h"

/* Fetches the start of what will be read soon. The processor follows a longer stretch by itself. */
PV_PREFETCHER pv_prefetch_bytes(const void *start, size_t size) {
    enum { CACHE_LINE = 64, MOST = 8 * CACHE_LINE };
    for (size_t at = 0; at < size && at < MOST; at += CACHE_LINE) __builtin_prefetch((const char *)start + at);
    if (size > 0) __builtin_prefetch((const char *)start + size - 1);
}

#endif
