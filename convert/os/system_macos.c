#include "os/system.h"

#include <unistd.h>

void tune_allocator(void) {}

uint64_t usable_memory(void) { return (uint64_t)sysconf(_SC_PAGESIZE) * (uint64_t)sysconf(_SC_PHYS_PAGES); }

void prefer_huge_pages(void *block, size_t size) {
    (void)block;
    (void)size;
}

void discard_huge_pages(const void *start, size_t size) {
    (void)start;
    (void)size;
}

size_t usable_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 0 ? 0 : (size_t)count;
}
