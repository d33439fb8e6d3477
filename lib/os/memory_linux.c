#include "os/memory.h"

#include "os/attributes.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* malloc would scatter these over its heap, where huge pages keep the gaps resident too. A sanitizer watches only
 * malloc's blocks. */
static size_t mapped_size(size_t size) {
#ifdef PV_HAS_ASAN
    size = 0;
#endif
    return size < PV_HUGE_PAGE / 2 ? 0 : (size + PV_HUGE_PAGE - 1) / PV_HUGE_PAGE * PV_HUGE_PAGE;
}

/* Only pages that the block fills are huge. A huge page for the rest would be resident in full, and mostly unused. */
static void *map_huge_pages(size_t block_size) {
    size_t size = mapped_size(block_size);
    char *start = mmap(NULL, size + PV_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    size_t gap = (0 - (uintptr_t)start) % PV_HUGE_PAGE;
    if (gap) munmap(start, gap);
    munmap(start + gap + size, PV_HUGE_PAGE - gap);
    madvise(start + gap, block_size / PV_HUGE_PAGE * PV_HUGE_PAGE, MADV_HUGEPAGE);
    return start + gap;
}

static void release(void *block, size_t size) {
    if (mapped_size(size)) munmap(block, mapped_size(size));
    else free(block);
}

void *pv_os_resize(void *block, size_t old_size, size_t new_size) {
    if (new_size == 0) {
        release(block, old_size);
        return NULL;
    }
    size_t mapped = mapped_size(new_size);
    if (mapped == mapped_size(old_size)) return mapped ? block : realloc(block, new_size);
    void *moved = mapped ? map_huge_pages(new_size) : malloc(new_size);
    if (!moved) return NULL;
    if (block) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release(block, old_size);
    return moved;
}
