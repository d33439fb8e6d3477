#include "core/map.h"

#include "core/findings.h"
#include "core/saturate.h"

void pv_refuse_item_count(pv_context *ctx) {
    pv_report(ctx, PV_R_LIMIT, PV_NO_NAME, "more than 2^30 items of one kind (a fixed limit)");
}

bool pv_map_reserve(pv_context *ctx, pv_map *map, uint64_t extra) {
    if (extra <= pv_map_room(map)) return true;
    uint64_t wanted = pv_add_sat(map->count, extra);
    if (!pv_check_item_count(ctx, wanted - 1)) return false;
    uint64_t capacity = 16;
    while (wanted > capacity - (capacity / 4)) capacity *= 2;

    pv_map grown = {.slots = pv_resize(ctx, NULL, 0, capacity * sizeof(pv_slot)), .capacity = (size_t)capacity};
    if (!grown.slots) return false;
    pv_map_clear(&grown);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].id_plus_one) pv_map_place(&grown, map->slots[i]);
    pv_map_free(ctx, map);
    *map = grown;
    return true;
}

void pv_map_remove(pv_map *map, uint64_t hash, size_t id) {
    size_t mask = map->capacity - 1;
    size_t i = pv_map_probe(map, hash).slot;
    while (map->slots[i].id_plus_one != id + 1) i = (i + 1) & mask;
    map->slots[i] = (pv_slot){0};
    map->count--;
    /* A probe stops at a free slot, so the rest of the run is placed again. */
    for (i = (i + 1) & mask; map->slots[i].id_plus_one; i = (i + 1) & mask) {
        pv_slot moved = map->slots[i];
        map->slots[i] = (pv_slot){0};
        map->count--;
        pv_map_place(map, moved);
    }
}

void pv_map_clear(pv_map *map) {
    if (map->slots) memset(map->slots, 0, map->capacity * sizeof(pv_slot));
    map->count = 0;
}

void pv_map_free(pv_context *ctx, pv_map *map) {
    pv_release(ctx, map->slots, map->capacity * sizeof(pv_slot));
    *map = (pv_map){0};
}
