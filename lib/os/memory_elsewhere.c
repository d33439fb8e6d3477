#include "os/memory.h"

#include <stdlib.h>

/* The system's allocator maps large blocks itself, and an ordinary program cannot ask for huge pages. */
void *pv_os_resize(void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}
