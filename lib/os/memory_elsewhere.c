#include "os/memory.h"

#include <stdlib.h>

/* The system's allocator maps and keeps large blocks itself, and an ordinary program cannot ask for huge pages. */
void *pv_os_resize(void *spares, void *block, size_t old_size, size_t new_size) {
    (void)spares;
    (void)old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

void pv_os_free_spares(pv_os_spares *spares) { (void)spares; }
