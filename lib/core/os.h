/* All that the library asks of the operating system. */
#ifndef PV_CORE_OS_H
#define PV_CORE_OS_H

#include <stdint.h>

/* Bits that the author of an input cannot predict. */
uint64_t pv_os_random(void);

#endif
