/* Finds the innermost of nested ranges that holds an address. A zeroed map is empty. */
#ifndef PROFVET_UTIL_RANGE_MAP_H
#define PROFVET_UTIL_RANGE_MAP_H

#include "util/memory.h"

#include <stdint.h>

#define NO_RANGE SIZE_MAX

typedef struct address_range {
    uint64_t start, end; /* the end is not in it */
    size_t value;
} address_range;

typedef struct range_map {
    LIST(address_range) added;
    LIST(address_range) pieces; /* rising, and apart */
} range_map;

/* Of two ranges with one start, the later counts as the inner. */
void add_range(range_map *map, uint64_t start, uint64_t end, size_t value);
/* Call once, between the last add_range and the first find_range. */
void finish_range_map(range_map *map);
/* The range's value, or NO_RANGE. */
size_t find_range(const range_map *map, uint64_t address);
void free_range_map(range_map *map);

#endif
