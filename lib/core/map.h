/* A hash index over items that the caller keeps in an array. A zeroed map is empty.
 *
 *     pv_probe probe = pv_map_probe(&map, pv_hash(ctx, key));
 *     for (uint32_t id; pv_map_next(&map, &probe, &id);)
 *         if (items[id].key == key) return id;
 *
 * Hashes are seeded, so an input cannot choose colliding keys. Nothing may depend on the order of the slots. */
#ifndef PV_CORE_MAP_H
#define PV_CORE_MAP_H

#include "core/context.h"

#define PV_NO_ID UINT32_MAX
#define PV_MOST_ITEMS (UINT64_C(1) << 30)

typedef struct pv_slot {
    uint32_t tag;
    uint32_t id_plus_one; /* 0 in a free slot */
} pv_slot;

typedef struct pv_map {
    pv_slot *slots;
    size_t count, capacity; /* a power of two, or 0 */
} pv_map;

typedef struct pv_probe {
    uint32_t tag;
    size_t slot;
} pv_probe;

/* Folds one more word of a key into its hash. */
static inline uint64_t pv_hash_more(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ (hash >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ (hash >> 29);
}

static inline uint64_t pv_hash(const pv_context *ctx, uint64_t word) { return pv_hash_more(ctx->hash_seed, word); }

static inline pv_probe pv_map_probe(const pv_map *map, uint64_t hash) {
    uint32_t tag = (uint32_t)(hash >> 32);
    return (pv_probe){.tag = tag, .slot = tag & (map->capacity - 1)};
}

/* For a key that will be looked up soon. */
PV_PREFETCHER pv_map_prefetch(const pv_map *map, uint64_t hash) {
    if (map->slots) __builtin_prefetch(&map->slots[pv_map_probe(map, hash).slot]);
}

/* The next item that may have the probe's key. */
static inline bool pv_map_next(const pv_map *map, pv_probe *probe, uint32_t *id) {
    if (map->count == 0) return false;
    for (;;) {
        pv_slot slot = map->slots[probe->slot];
        if (slot.id_plus_one == 0) return false;
        probe->slot = (probe->slot + 1) & (map->capacity - 1);
        if (slot.tag != probe->tag) continue;
        *id = slot.id_plus_one - 1;
        return true;
    }
}

PV_COLD void pv_refuse_item_count(pv_context *ctx);

/* Whether an array of `count` items may take one more. Ids have 32 bits. */
PV_MUST_USE static inline bool pv_check_item_count(pv_context *ctx, uint64_t count) {
    if (count >= PV_MOST_ITEMS) pv_refuse_item_count(ctx);
    return count < PV_MOST_ITEMS;
}

PV_MUST_USE bool pv_map_reserve(pv_context *ctx, pv_map *map, uint64_t extra);

static inline size_t pv_map_room(const pv_map *map) { return map->capacity - (map->capacity / 4) - map->count; }

/* There must be room. */
static inline void pv_map_place(pv_map *map, pv_slot slot) {
    size_t i = slot.tag & (map->capacity - 1);
    while (map->slots[i].id_plus_one) i = (i + 1) & (map->capacity - 1);
    map->slots[i] = slot;
    map->count++;
}

/* Adds an item without looking for its key. */
PV_MUST_USE static inline bool pv_map_add(pv_context *ctx, pv_map *map, uint64_t hash, size_t id) {
    if (!pv_check_item_count(ctx, id) || (pv_map_room(map) == 0 && !pv_map_reserve(ctx, map, 1))) return false;
    pv_map_place(map, (pv_slot){.tag = (uint32_t)(hash >> 32), .id_plus_one = (uint32_t)id + 1});
    return true;
}

/* The item must be in the map, under this hash. */
void pv_map_remove(pv_map *map, uint64_t hash, size_t id);
/* Keeps the slots, so adding back as many items as it held cannot fail. */
void pv_map_clear(pv_map *map);
void pv_map_free(pv_context *ctx, pv_map *map);

#endif
