#include "util/memory.h"

#include "util/exit_codes.h"

#include <stdint.h>
#include <stdio.h>

void *allocated(void *block) {
    if (block) return block;
    fputs("profvet: error[out-of-memory]: the system refused memory\n", stderr);
    exit(EXIT_FINDING); /* NOLINT(concurrency-mt-unsafe): removes the unfinished output */
}

void *room_for_one(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = count ? 2 * count : 8;
    return allocated(*capacity > SIZE_MAX / item_size ? NULL : realloc(items, *capacity * item_size));
}
