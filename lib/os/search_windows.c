#include "os/search.h"

#include <string.h>

const char *pv_os_find(const char *bytes, size_t size, const char *needle, size_t needle_size) {
    if (needle_size == 0) return bytes;
    for (size_t at = 0; size - at >= needle_size; at++) {
        const char *first = memchr(bytes + at, *needle, size - at - needle_size + 1);
        if (!first || memcmp(first, needle, needle_size) == 0) return first;
        at = (size_t)(first - bytes);
    }
    return NULL;
}
