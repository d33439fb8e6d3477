/* Random bits from the operating system. */
#ifndef PV_OS_RANDOM_H
#define PV_OS_RANDOM_H

#include <stdint.h>

/* Bits that the author of an input cannot predict. */
uint64_t pv_os_random(void);

#endif
