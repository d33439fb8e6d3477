#include "os/system.h"

#include <malloc.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void tune_allocator(void) {
    /* Threads take turns, so one heap does; and a file buffer that is outgrown goes back to the system. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

void prefer_huge_pages(void *block, size_t size) { madvise(block, size, MADV_HUGEPAGE); }

int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }
