/* Memory that is freed all at once. */
#ifndef PV_CORE_ARENA_H
#define PV_CORE_ARENA_H

#include "core/context.h"

typedef struct pv_arena {
    pv_context *ctx;
    struct pv_arena_block *blocks;
    uint8_t *next;
    size_t left;
    size_t block_size;
    bool exact; /* each allocation is a block, so that none is wasted */
} pv_arena;

static inline pv_arena pv_arena_new(pv_context *ctx) { return (pv_arena){.ctx = ctx}; }
static inline pv_arena pv_arena_exact(pv_context *ctx) { return (pv_arena){.ctx = ctx, .exact = true}; }
void pv_arena_free(pv_arena *arena);

/* The bytes that it has taken from the allocator. */
uint64_t pv_arena_size(const pv_arena *arena);
/* Takes over all that `from` holds, which stays where it is. The two contexts have one allocator. */
void pv_arena_absorb(pv_arena *arena, pv_arena *from);

/* Room for `count` items, aligned to 8. NULL only after a reported failure, even for no items. */
PV_MUST_USE void *pv_arena_alloc_slowly(pv_arena *arena, uint64_t count, size_t size);

PV_MUST_USE static inline void *pv_arena_alloc(pv_arena *arena, uint64_t count, size_t size) {
#ifndef PV_HAS_ASAN
    uint64_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes > 0 && bytes <= arena->left) {
        uint8_t *start = arena->next;
        bytes += pv_pad8(bytes); /* `left` is a multiple of 8 */
        arena->next += bytes;
        arena->left -= (size_t)bytes;
        return start;
    }
#endif
    return pv_arena_alloc_slowly(arena, count, size);
}

PV_MUST_USE void *pv_arena_zeroed(pv_arena *arena, uint64_t count, size_t size);
PV_MUST_USE void *pv_arena_copy(pv_arena *arena, const void *items, uint64_t count, size_t size);

#endif
