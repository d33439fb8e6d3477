#include "os/sightings.h"
#include "util/numbers.h"

#include <search.h>

typedef struct sighting {
    uint64_t first, second;
    size_t count;
} sighting;

static int compare_sightings(const void *left, const void *right) {
    const sighting *a = left;
    const sighting *b = right;
    return a->first != b->first ? ORDER(a->first, b->first) : ORDER(a->second, b->second);
}

size_t count_sighting(sightings *seen, uint64_t first, uint64_t second) {
    sighting *fresh = allocated(malloc(sizeof *fresh));
    *fresh = (sighting){first, second, 0};
    sighting *kept = *(sighting **)allocated(tsearch(fresh, &seen->root, compare_sightings));
    size_t count = ++kept->count;
    if (kept != fresh) free(fresh);
    return count;
}

void free_sightings(sightings *seen) {
    tdestroy(seen->root, free);
    seen->root = NULL;
}
