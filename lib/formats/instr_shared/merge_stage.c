#include "formats/instr_shared/merge_stage.h"

#include "core/cur.h"
#include "core/str.h"

#define MOST_CHUNK_BYTES (256 * PV_MIB)

void pv_stage_free(pv_stage *stage) {
    pv_context *ctx = stage->arena.ctx;
    PV_VEC_FREE(ctx, &stage->states);
    PV_VEC_FREE(ctx, &stage->chunks);
    PV_VEC_FREE(ctx, &stage->listing);
    pv_map_free(ctx, &stage->chunks_by_hash);
    pv_arena_free(&stage->arena);
}

static bool cover_names(pv_stage *stage, const pv_names *names) {
    size_t missing = names->all.count - stage->states.count;
    if (missing == 0) return true;
    if (!PV_RESERVE(stage->arena.ctx, &stage->states, missing)) return false;
    memset(stage->states.items + stage->states.count, 0, missing * sizeof(pv_name_state));
    stage->states.count += missing;
    return true;
}

bool pv_stage_begin_input(pv_stage *stage, const pv_names *names) {
    stage->input_start = ++stage->clock;
    stage->near = 0;
    stage->total = 0;
    stage->has_repeats = false;
    /* No input has modules enough to wrap the clock from here. */
    return stage->clock < UINT32_MAX / 2 && cover_names(stage, names);
}

bool pv_stage_add_new_name(pv_stage *stage, pv_names *names, pv_name name, uint32_t *id) {
    if (!pv_names_add(names, name, id)) return false;
    stage->near = *id;
    return cover_names(stage, names);
}

bool pv_stage_list_name(pv_stage *stage, pv_names *names, pv_name name) {
    uint32_t id;
    if (!pv_names_add(names, name, &id) || !cover_names(stage, names)) return false;
    stage->states.items[id].listed = stage->module_start;
    return PV_PUSH(stage->arena.ctx, &stage->listing, id);
}

/* A zlib stream ends with a checksum, so a few words tell chunks apart. */
static uint64_t hash_of_chunk(const pv_stage *stage, pv_string bytes) {
    uint64_t hash = pv_hash(stage->arena.ctx, bytes.size);
    size_t width = (size_t)pv_min(bytes.size, 8);
    for (size_t part = 0; part <= 2; part++)
        hash = pv_hash_more(hash, pv_uint_in(bytes, (bytes.size - width) / 2 * part, width, false));
    return hash;
}

/* Only the first chunk of a hash is kept, so chosen collisions cost one comparison. */
static const pv_known_chunk *candidate_for(const pv_stage *stage, pv_string bytes) {
    pv_probe probe = pv_map_probe(&stage->chunks_by_hash, hash_of_chunk(stage, bytes));
    uint32_t id;
    return pv_map_next(&stage->chunks_by_hash, &probe, &id) ? &stage->chunks.items[id] : NULL;
}

const pv_known_chunk *pv_stage_recall_chunk(pv_stage *stage, pv_string bytes) {
    const pv_known_chunk *chunk = candidate_for(stage, bytes);
    stage->listing.count = 0;
    if (!chunk || !pv_str_equal(chunk->bytes, bytes)) return NULL;
    for (size_t i = 0; i < chunk->name_count; i++) stage->states.items[chunk->names[i]].listed = stage->module_start;
    return chunk;
}

bool pv_stage_remember_chunk(pv_stage *stage, pv_string bytes) {
    pv_context *ctx = stage->arena.ctx;
    size_t count = stage->listing.count;
    uint64_t size = sizeof(pv_known_chunk) + bytes.size + (count * sizeof(uint32_t));
    if (stage->chunk_bytes + size > MOST_CHUNK_BYTES || candidate_for(stage, bytes)) return true;
    stage->chunk_bytes += size;
    pv_known_chunk chunk = {{pv_arena_copy(&stage->arena, bytes.data, bytes.size, 1), bytes.size},
                            pv_arena_copy(&stage->arena, stage->listing.items, count, sizeof(uint32_t)),
                            count};
    return chunk.bytes.data && chunk.names && pv_map_reserve(ctx, &stage->chunks_by_hash, 1) &&
           PV_PUSH(ctx, &stage->chunks, chunk) &&
           pv_map_add(ctx, &stage->chunks_by_hash, hash_of_chunk(stage, bytes), stage->chunks.count - 1);
}

void pv_stage_forget(pv_stage *stage, pv_names *names, size_t name_count, size_t chunk_count) {
    while (names->all.count > name_count) {
        size_t id = --names->all.count;
        pv_map_remove(&names->by_hash, pv_hash(stage->arena.ctx, names->all.items[id].hash), id);
    }
    stage->states.count = (size_t)pv_min(stage->states.count, name_count);
    while (stage->chunks.count > chunk_count) {
        size_t id = --stage->chunks.count;
        pv_map_remove(&stage->chunks_by_hash, hash_of_chunk(stage, stage->chunks.items[id].bytes), id);
    }
}
