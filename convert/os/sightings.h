/* Counts how often each pair of numbers has been met. No choice of keys makes it slow. */
#ifndef PROFVET_OS_SIGHTINGS_H
#define PROFVET_OS_SIGHTINGS_H

#include "util/text.h"

/* Zeroed, it is empty. */
typedef struct sightings {
    LIST(struct sighting) nodes;
} sightings;

/* 1 the first time. */
size_t count_sighting(sightings *seen, uint64_t first, uint64_t second);
void free_sightings(sightings *seen);

#endif
