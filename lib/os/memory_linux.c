#include "os/memory.h"

#include "os/attributes.h"

#include <stdbool.h>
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

typedef struct pv_os_spare spare;

static spare take_spare_at(pv_os_spares *spares, size_t index, size_t most) {
    spare *block = &spares->blocks[index];
    spare taken = {block->start, block->size < most ? block->size : most};
    *block = (spare){block->start + taken.size, block->size - taken.size};
    if (block->size == 0) *block = spares->blocks[--spares->count];
    spares->total_size -= taken.size;
    return taken;
}

/* From the smallest spare that is large enough. Failing that, any whole spare, or none. */
static spare take_spare(pv_os_spares *spares, size_t size) {
    pv_os_acquire(&spares->lock);
    size_t best = 0;
    for (size_t i = 1; i < spares->count; i++) {
        size_t best_size = spares->blocks[best].size;
        if (spares->blocks[i].size >= size && (best_size < size || spares->blocks[i].size < best_size)) best = i;
    }
    spare taken = spares->count ? take_spare_at(spares, best, size) : (spare){0};
    pv_os_release(&spares->lock);
    return taken;
}

/* Spares that are too small go back to the system first, so that they never raise the peak. */
static void *allocate_mapped(pv_os_spares *spares, size_t block_size) {
    size_t size = mapped_size(block_size);
    for (size_t returned = 0; returned < size;) {
        spare taken = take_spare(spares, size);
        if (taken.size == size) return taken.start;
        if (taken.size == 0) break;
        munmap(taken.start, taken.size);
        returned += taken.size;
    }
    return map_huge_pages(block_size);
}

static void release_mapped(pv_os_spares *spares, spare block) {
    pv_os_acquire(&spares->lock);
    bool kept = block.size <= ((size_t)PV_MOST_SPARE_PAGES * PV_HUGE_PAGE) - spares->total_size;
    if (kept) {
        spares->blocks[spares->count++] = block;
        spares->total_size += block.size;
    }
    pv_os_release(&spares->lock);
    if (!kept) munmap(block.start, block.size);
}

static void release(pv_os_spares *spares, void *block, size_t size) {
    if (mapped_size(size)) release_mapped(spares, (spare){block, mapped_size(size)});
    else free(block);
}

void *pv_os_resize(void *spares, void *block, size_t old_size, size_t new_size) {
    if (new_size == 0) {
        release(spares, block, old_size);
        return NULL;
    }
    size_t mapped = mapped_size(new_size);
    if (mapped == mapped_size(old_size)) return mapped ? block : realloc(block, new_size);
    void *moved = mapped ? allocate_mapped(spares, new_size) : malloc(new_size);
    if (!moved) return NULL;
    if (block) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release(spares, block, old_size);
    return moved;
}

void pv_os_free_spares(pv_os_spares *spares) {
    for (size_t i = 0; i < spares->count; i++) munmap(spares->blocks[i].start, spares->blocks[i].size);
}
