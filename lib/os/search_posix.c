#include "os/search.h"

#include <string.h>

const char *pv_os_find(const char *bytes, size_t size, const char *needle, size_t needle_size) {
    return memmem(bytes, size, needle, needle_size);
}
