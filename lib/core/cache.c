#include "core/cache.h"

#include "core/saturate.h"

void pv_cache_init(pv_cache *cache, const pv_context *parent) {
    *cache = (pv_cache){.arena = pv_arena_new(&cache->ctx)};
    pv_context_fork(&cache->ctx, parent);
}

void pv_cache_free(pv_cache *cache) {
    PV_VEC_FREE(&cache->ctx, &cache->entries);
    pv_map_free(&cache->ctx, &cache->by_hash);
    pv_arena_free(&cache->arena);
}

uint64_t pv_cache_size(pv_cache *cache, pv_cache_kind kind) {
    pv_os_acquire(&cache->lock);
    uint64_t size = cache->sizes[kind];
    pv_os_release(&cache->lock);
    return size;
}

static pv_candidates find_locked(const pv_cache *cache, pv_cache_kind kind, uint64_t hash) {
    pv_candidates found = {.kind = kind, .hash = hash};
    pv_probe probe = pv_map_probe(&cache->by_hash, hash);
    for (uint32_t id; found.count < PV_MOST_CANDIDATES && pv_map_next(&cache->by_hash, &probe, &id);)
        if (cache->entries.items[id].kind == kind) found.values[found.count++] = cache->entries.items[id].value;
    return found;
}

pv_candidates pv_cache_find(const pv_parse *ps, pv_cache_kind kind, uint64_t hash) {
    if (!ps->cache) return (pv_candidates){0};
    pv_os_acquire(&ps->cache->lock);
    pv_candidates found = find_locked(ps->cache, kind, hash);
    pv_os_release(&ps->cache->lock);
    return found;
}

/* Large inputs have large layouts. Small ones cannot fill much, however far they inflate. */
static uint64_t room_for(const pv_parse *ps) {
    return pv_min(pv_add_sat(128 * PV_MIB, pv_mul_sat(ps->input_size, 8)), ps->ctx->limits.memory / 4);
}

bool pv_cache_keep(const pv_parse *ps, const pv_candidates *found, const void *value, pv_arena *memory) {
    pv_cache *cache = ps->cache;
    if (!cache || found->count == PV_MOST_CANDIDATES) return false;
    uint64_t size = pv_arena_size(memory);
    pv_os_acquire(&cache->lock);
    bool kept = cache->ctx.memory_used + size <= room_for(ps) &&
                find_locked(cache, found->kind, found->hash).count == found->count &&
                PV_RESERVE(&cache->ctx, &cache->entries, 1) &&
                pv_map_add(&cache->ctx, &cache->by_hash, found->hash, cache->entries.count);
    if (kept) {
        cache->entries.items[cache->entries.count++] = (pv_cache_entry){found->kind, value};
        cache->sizes[found->kind] += size;
        pv_arena_absorb(&cache->arena, memory);
    }
    pv_os_release(&cache->lock);
    return kept;
}

bool pv_pay_if_able(pv_parse *ps, pv_cost cost) {
    uint64_t inflated = pv_add_sat(ps->inflated, cost.inflated);
    if (cost.work > ps->work_left || inflated > ps->ctx->limits.inflated_size ||
        inflated > pv_inflation_allowance(ps->ctx, ps->input_size))
        return false;
    ps->work_left -= cost.work;
    ps->inflated = inflated;
    return true;
}
