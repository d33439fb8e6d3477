/* The fastest search for bytes that the system has. */
#ifndef PV_OS_SEARCH_H
#define PV_OS_SEARCH_H

#include <stddef.h>

/* The first place of a short needle, or NULL. */
const char *pv_os_find(const char *bytes, size_t size, const char *needle, size_t needle_size);

#endif
