#include "core/arena.h"

#include "core/saturate.h"
#include "os/memory.h"

/* Under ASan a poisoned gap follows each allocation, or an overrun would land unseen in its neighbour. */
#ifdef PV_HAS_ASAN
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { GAP = 0 };
#endif

/* With their headers. Blocks grow fast, to reach the size that gets a huge page. */
enum { FIRST_BLOCK = 4096, GROWTH = 8, LARGEST_BLOCK = PV_HUGE_PAGE };

struct pv_arena_block {
    struct pv_arena_block *older;
    size_t size;
    uint64_t payload[];
};

PV_COLD static uint8_t *add_block(pv_arena *arena, uint64_t payload_size) {
    uint64_t size = pv_add_sat(sizeof(struct pv_arena_block), payload_size);
    struct pv_arena_block *block = pv_resize(arena->ctx, NULL, 0, size);
    if (!block) return NULL;
    block->older = arena->blocks;
    block->size = (size_t)size;
    arena->blocks = block;
    ASAN_POISON_MEMORY_REGION(block->payload, (size_t)payload_size);
    return (uint8_t *)block->payload;
}

static inline uint8_t *take(pv_arena *arena, uint64_t bytes) {
    if (bytes > arena->left) {
        size_t block_size = (size_t)pv_min(pv_max(FIRST_BLOCK, GROWTH * (uint64_t)arena->block_size), LARGEST_BLOCK);
        /* A large item gets a block of its own, so that the current block's rest is not wasted. */
        if (arena->exact || bytes > block_size / 2) return add_block(arena, bytes);
        size_t room = block_size - sizeof(struct pv_arena_block);
        uint8_t *fresh = add_block(arena, room);
        if (!fresh) return NULL;
        arena->next = fresh;
        arena->left = room;
        arena->block_size = block_size;
    }
    uint8_t *start = arena->next;
    arena->next += bytes;
    arena->left -= (size_t)bytes;
    return start;
}

void *pv_arena_alloc_slowly(pv_arena *arena, uint64_t count, size_t size) {
    uint64_t bytes = pv_mul_sat(count, size);
    uint8_t *start = take(arena, pv_max(8, pv_add_sat(bytes, pv_pad8(bytes) + GAP)));
    if (start) ASAN_UNPOISON_MEMORY_REGION(start, (size_t)bytes);
    return start;
}

void *pv_arena_zeroed(pv_arena *arena, uint64_t count, size_t size) {
    void *items = pv_arena_alloc(arena, count, size);
    return items ? memset(items, 0, (size_t)count * size) : NULL;
}

void *pv_arena_copy(pv_arena *arena, const void *items, uint64_t count, size_t size) {
    void *copy = pv_arena_alloc(arena, count, size);
    return copy && count ? memcpy(copy, items, (size_t)count * size) : copy;
}

uint64_t pv_arena_size(const pv_arena *arena) {
    uint64_t size = 0;
    for (const struct pv_arena_block *block = arena->blocks; block; block = block->older) size += block->size;
    return size;
}

void pv_arena_absorb(pv_arena *arena, pv_arena *from) {
    for (struct pv_arena_block *block = from->blocks, *older; block; block = older) {
        older = block->older;
        block->older = arena->blocks;
        arena->blocks = block;
        from->ctx->memory_used -= block->size;
        arena->ctx->memory_used += block->size;
    }
    *from = pv_arena_new(from->ctx);
}

void pv_arena_free(pv_arena *arena) {
    for (struct pv_arena_block *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        ASAN_UNPOISON_MEMORY_REGION(block, block->size);
        pv_release(arena->ctx, block, block->size);
    }
    *arena = pv_arena_new(arena->ctx);
}
