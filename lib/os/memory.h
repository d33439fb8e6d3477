/* Memory and random bits from the operating system. */
#ifndef PV_OS_MEMORY_H
#define PV_OS_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* Bits that the author of an input cannot predict. */
uint64_t pv_os_random(void);

enum { PV_HUGE_PAGE = 2 << 20 };

/* The default allocator, as realloc. Large blocks ask for huge pages, since faults would cost more than the work. */
void *pv_os_resize(void *block, size_t old_size, size_t new_size);

#endif
