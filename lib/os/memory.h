/* Memory from the operating system. */
#ifndef PV_OS_MEMORY_H
#define PV_OS_MEMORY_H

#include <stddef.h>

enum { PV_HUGE_PAGE = 2 << 20 };

/* The default allocator, as realloc. On Linux, large blocks ask for huge pages, since faults would cost more than the
 * work. */
void *pv_os_resize(void *block, size_t old_size, size_t new_size);

#endif
