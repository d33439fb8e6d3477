/* The few helpers that every file uses. */
#ifndef PV_CORE_BASE_H
#define PV_CORE_BASE_H

#include "os/attributes.h"
#include "profvet.h"

#include <inttypes.h>
#include <string.h>

#define PV_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PV_MIB (UINT64_C(1) << 20)
#define PV_GIB (UINT64_C(1) << 30)

static inline uint64_t pv_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t pv_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline int pv_order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }
static inline const char *pv_plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* The bytes that round `size` up to a multiple of 8. */
static inline uint64_t pv_pad8(uint64_t size) { return (0 - size) & 7; }

#endif
