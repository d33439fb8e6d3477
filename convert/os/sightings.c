/* A digital search tree: each level branches on one more bit of the key, so it is at most 128 deep. */
#include "os/sightings.h"

typedef struct sighting {
    uint64_t first, second;
    size_t count;
    size_t children[2]; /* 0, the root's place, for none */
} sighting;

size_t count_sighting(sightings *seen, uint64_t first, uint64_t second) {
    uint64_t bits = first ^ second;
    for (size_t at = 0, depth = 1; at < seen->nodes.count; depth++) {
        sighting *node = &seen->nodes.items[at];
        if (node->first == first && node->second == second) return ++node->count;
        size_t *child = &node->children[bits & 1];
        if (!*child) *child = seen->nodes.count;
        at = *child;
        bits = depth == 64 ? second : bits >> 1;
    }
    APPEND(&seen->nodes, (sighting){.first = first, .second = second, .count = 1});
    return 1;
}

void free_sightings(sightings *seen) {
    free(seen->nodes.items);
    *seen = (sightings){0};
}
