#include "os/system.h"
#include "util/numbers.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

void tune_allocator(void) {
#ifdef __GLIBC__
    /* The threads seldom allocate at the same time, so one heap serves them all. Large blocks are mapped, so that a
     * file buffer that has been outgrown goes back to the system. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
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

uint64_t usable_memory(void) {
    uint64_t machine = (uint64_t)sysconf(_SC_PAGESIZE) * (uint64_t)sysconf(_SC_PHYS_PAGES);
    uint64_t container = container_memory();
    return machine < container ? machine : container;
}

void prefer_huge_pages(void *block, size_t size) { madvise(block, size, MADV_HUGEPAGE); }

void discard_huge_pages(const void *start, size_t size) {
    size_t gap = (0 - (uintptr_t)start) % HUGE_PAGE;
    if (size >= gap + HUGE_PAGE) madvise((char *)start + gap, (size - gap) / HUGE_PAGE * HUGE_PAGE, MADV_DONTNEED);
}

size_t usable_processors(void) {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 0;
}
