/* "Did you mean ...?" */
#ifndef PROFVET_UTIL_SUGGEST_H
#define PROFVET_UTIL_SUGGEST_H

#include "util/text.h"

/* The candidate that a mistyped word is closest to, over repeated calls. Start with a zeroed struct. */
typedef struct suggestion {
    const char *best;
    size_t distance;
} suggestion;
void consider_candidate(suggestion *found, const char *typed, const char *candidate);

#endif
