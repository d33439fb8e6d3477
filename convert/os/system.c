#include "os/system.h"
#include "util/numbers.h"

#include <malloc.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void tune_allocator(void) {
    /* The threads seldom allocate at the same time, so one heap serves them all. Large blocks are mapped, so that a
     * file buffer that has been outgrown goes back to the system. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

static uint64_t container_memory(void) {
    char text[32] = "";
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!file) return UINT64_MAX;
    bool has_line = fgets(text, sizeof text, file) != NULL;
    (void)fclose(file);
    char *rest = text;
    uint64_t size;
    return has_line && parse_number(strsep(&rest, "\n"), &size) ? size : UINT64_MAX;
}

bool fits_in_memory(size_t size) {
    enum { ALWAYS_FITS = 64 << 20 };
    if (size <= ALWAYS_FITS) return true;
    uint64_t with_margin = saturating_sum(size, size / 8);
    return with_margin / (uint64_t)sysconf(_SC_PAGESIZE) < (uint64_t)sysconf(_SC_PHYS_PAGES) &&
           with_margin < container_memory();
}

void *allocate_aligned(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

void prefer_huge_pages(void *block, size_t size) { madvise(block, size, MADV_HUGEPAGE); }

int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }
