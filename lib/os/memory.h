/* Memory from the operating system. */
#ifndef PV_OS_MEMORY_H
#define PV_OS_MEMORY_H

#include "os/mutex.h"

#include <stddef.h>

enum { PV_HUGE_PAGE = 2 << 20, PV_MOST_SPARE_PAGES = 16 };

/* Large blocks that were freed, kept for the next input: fresh pages cost more than the work on them. Zeroed, it is
 * empty. */
typedef struct pv_os_spares {
    pv_os_mutex lock;
    size_t count, total_size;
    struct pv_os_spare {
        char *start;
        size_t size;
    } blocks[PV_MOST_SPARE_PAGES];
} pv_os_spares;

/* The default allocator, as realloc. Any thread may call it. `spares` may be NULL for a small block. On Linux, large
 * blocks ask for huge pages. */
void *pv_os_resize(void *spares, void *block, size_t old_size, size_t new_size);
void pv_os_free_spares(pv_os_spares *spares);

#endif
