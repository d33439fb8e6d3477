/* Sorting that gives the same order on every system. qsort leaves the order of equal items to the C library. */
#ifndef PROFVET_UTIL_SORT_H
#define PROFVET_UTIL_SORT_H

#include <stddef.h>

/* As qsort. Equal items keep their order. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
/* The same, for a comparison that needs more than the two items. */
void sort_with(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *user);

#endif
