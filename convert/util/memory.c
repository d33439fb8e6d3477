#include "util/memory.h"

#include "util/exit_codes.h"

#include <stdint.h>
#include <stdio.h>

/* Under ASan a list's spare room is poisoned, or a read past its last item would go unseen. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

void *allocated(void *block) {
    if (block) return block;
    fputs("profvet: error[out-of-memory]: the system refused memory\n", stderr);
    exit(EXIT_FINDING); /* NOLINT(concurrency-mt-unsafe): removes the unfinished output */
}

void *room_for_one(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count >= *capacity) {
        *capacity = count ? 2 * count : 8;
        items = allocated(*capacity > SIZE_MAX / item_size ? NULL : realloc(items, *capacity * item_size));
        ASAN_POISON_MEMORY_REGION((char *)items + (count * item_size), (*capacity - count) * item_size);
    }
    ASAN_UNPOISON_MEMORY_REGION((char *)items + (count * item_size), item_size);
    return items;
}
