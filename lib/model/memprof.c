#include "model/memprof.h"

#include <stdio.h>

void pv_memprof_init(pv_memprof *memprof, pv_context *ctx) {
    *memprof = (pv_memprof){.ctx = ctx, .arena = pv_arena_new(ctx), .names = pv_names_new(ctx)};
    pv_mem_data_init(&memprof->data, ctx);
}

static void free_record(pv_context *ctx, pv_mem_record *record) {
    for (size_t i = 0; i < record->call_sites.count; i++) PV_VEC_FREE(ctx, &record->call_sites.items[i].callees);
    PV_VEC_FREE(ctx, &record->call_sites);
    PV_VEC_FREE(ctx, &record->allocations);
}

void pv_memprof_free(pv_memprof *memprof) {
    pv_context *ctx = memprof->ctx;
    for (size_t i = 0; i < memprof->records.count; i++) free_record(ctx, &memprof->records.items[i]);
    PV_VEC_FREE(ctx, &memprof->records);
    PV_VEC_FREE(ctx, &memprof->frames);
    PV_VEC_FREE(ctx, &memprof->stacks);
    PV_VEC_FREE(ctx, &memprof->listed_from);
    pv_map_free(ctx, &memprof->frame_ids);
    pv_map_free(ctx, &memprof->stack_ids);
    pv_map_free(ctx, &memprof->record_ids);
    pv_mem_data_free(&memprof->data);
    pv_names_free(&memprof->names);
    pv_arena_free(&memprof->arena);
}

void pv_memprof_set_context(pv_memprof *memprof, pv_context *ctx) {
    pv_mem_data *data = &memprof->data;
    pv_arena *arenas[] = {&memprof->arena, &memprof->names.text, &data->strings.text, &data->cold_symbols.text,
                          &data->cold_hashes.text};
    for (size_t i = 0; i < PV_COUNT_OF(arenas); i++) arenas[i]->ctx = ctx;
    memprof->ctx = ctx;
}

static bool same_frame(const pv_memprof_frame *a, const pv_memprof_frame *b) {
    return a->guid == b->guid && a->line_offset == b->line_offset && a->column == b->column && a->inlined == b->inlined;
}

bool pv_mem_add_frame(pv_memprof *memprof, pv_memprof_frame frame, uint32_t *id) {
    pv_context *ctx = memprof->ctx;
    uint64_t hash = pv_hash_more(pv_hash(ctx, frame.guid), (uint64_t)frame.line_offset << 32 | frame.column);
    pv_probe probe = pv_map_probe(&memprof->frame_ids, hash);
    while (pv_map_next(&memprof->frame_ids, &probe, id))
        if (same_frame(&memprof->frames.items[*id], &frame)) return true;
    *id = (uint32_t)memprof->frames.count;
    return PV_RESERVE(ctx, &memprof->frames, 1) && pv_map_add(ctx, &memprof->frame_ids, hash, *id) &&
           PV_PUSH(ctx, &memprof->frames, frame);
}

/* A sum, so that no pair of frames waits for the one before. Each place has a seed of its own. */
uint64_t pv_mem_hash_stack(const pv_memprof *memprof, const uint32_t *frames, size_t depth) {
    uint64_t seed = pv_hash(memprof->ctx, depth);
    uint64_t sum = depth % 2 ? frames[depth - 1] : 0;
    for (size_t i = 0; i + 1 < depth; i += 2)
        sum += pv_hash_more(seed * (i + 1), (uint64_t)frames[i] << 32 | frames[i + 1]);
    return pv_hash_more(seed, sum);
}

bool pv_mem_add_hashed_stack(pv_memprof *memprof, const pv_mem_hashed_stack *stack, uint32_t *id) {
    pv_context *ctx = memprof->ctx;
    size_t depth = stack->depth;
    pv_probe probe = pv_map_probe(&memprof->stack_ids, stack->hash);
    while (pv_map_next(&memprof->stack_ids, &probe, id)) {
        pv_memprof_stack known = memprof->stacks.items[*id];
        if (known.depth == depth &&
            (depth == 0 || memcmp(known.frames, stack->frames, depth * sizeof *known.frames) == 0))
            return true;
    }
    pv_memprof_stack fresh = {pv_arena_copy(&memprof->arena, stack->frames, depth, sizeof *stack->frames), depth};
    *id = (uint32_t)memprof->stacks.count;
    return fresh.frames && PV_RESERVE(ctx, &memprof->stacks, 1) && PV_RESERVE(ctx, &memprof->listed_from, 1) &&
           pv_map_add(ctx, &memprof->stack_ids, stack->hash, *id) && PV_PUSH(ctx, &memprof->stacks, fresh) &&
           PV_PUSH(ctx, &memprof->listed_from, UINT32_MAX);
}

bool pv_mem_add_stack(pv_memprof *memprof, const uint32_t *frames, size_t depth, uint32_t *id) {
    pv_mem_hashed_stack stack = {frames, depth, pv_mem_hash_stack(memprof, frames, depth)};
    return pv_mem_add_hashed_stack(memprof, &stack, id);
}

const pv_mem_block *pv_mem_add_block(pv_memprof *memprof, const pv_memprof_block *block) {
    memprof->fields |= block->fields;
    return pv_mem_block_pack(&memprof->arena, block);
}

pv_mem_record *pv_mem_find_record(const pv_memprof *memprof, uint64_t guid) {
    pv_probe probe = pv_map_probe(&memprof->record_ids, pv_hash(memprof->ctx, guid));
    for (uint32_t id; pv_map_next(&memprof->record_ids, &probe, &id);)
        if (memprof->records.items[id].guid == guid) return &memprof->records.items[id];
    return NULL;
}

pv_mem_record *pv_mem_record_of(pv_memprof *memprof, uint64_t guid) {
    pv_context *ctx = memprof->ctx;
    pv_mem_record *known = pv_mem_find_record(memprof, guid);
    if (known) return known;
    size_t id = memprof->records.count;
    bool added = PV_RESERVE(ctx, &memprof->records, 1) &&
                 pv_map_add(ctx, &memprof->record_ids, pv_hash(ctx, guid), id) &&
                 PV_PUSH(ctx, &memprof->records, (pv_mem_record){.guid = guid});
    return added ? &memprof->records.items[id] : NULL;
}

bool pv_mem_add_allocation(pv_memprof *memprof, pv_mem_record *record, uint32_t stack, const pv_mem_block *block) {
    pv_memprof_stack frames = memprof->stacks.items[stack];
    uint32_t *listed_from = &memprof->listed_from.items[stack];
    for (uint32_t level = 0; level < *listed_from && level < frames.depth; level++)
        if (pv_mem_frame_in(memprof, frames, level)->guid == record->guid) *listed_from = level;
    return PV_PUSH(memprof->ctx, &record->allocations, (pv_mem_allocation){.block = block, .stack = stack});
}

bool pv_mem_add_call_site(pv_memprof *memprof, pv_mem_record *record, uint32_t stack, const uint64_t *callees,
                          size_t callee_count) {
    if (!PV_PUSH(memprof->ctx, &record->call_sites, (pv_mem_call_site){.stack = stack})) return false;
    pv_mem_call_site *site = &record->call_sites.items[record->call_sites.count - 1];
    for (size_t i = 0; i < callee_count; i++)
        if (!PV_PUSH(memprof->ctx, &site->callees, callees[i])) return false;
    return true;
}

void pv_mem_drop_last_record(pv_memprof *memprof) {
    pv_mem_record *last = &memprof->records.items[--memprof->records.count];
    pv_map_remove(&memprof->record_ids, pv_hash(memprof->ctx, last->guid), memprof->records.count);
    free_record(memprof->ctx, last);
}

pv_string pv_mem_label(const pv_memprof *memprof, uint64_t guid, char digits[PV_GUID_ROOM]) {
    pv_string name = pv_names_text(&memprof->names, guid);
    return name.data ? name : (pv_string){digits, (size_t)snprintf(digits, PV_GUID_ROOM, "%" PRIu64, guid)};
}

bool pv_mem_filter(pv_memprof *memprof, pv_keep_fn keep, void *user) {
    pv_context *ctx = memprof->ctx;
    size_t count = 0;
    for (size_t i = 0; i < memprof->records.count; i++) {
        pv_mem_record *record = &memprof->records.items[i];
        char digits[PV_GUID_ROOM];
        if (keep(user, pv_mem_label(memprof, record->guid, digits))) memprof->records.items[count++] = *record;
        else free_record(ctx, record);
    }
    memprof->records.count = count;
    pv_map_clear(&memprof->record_ids);
    for (size_t i = 0; i < count; i++)
        if (!pv_map_add(ctx, &memprof->record_ids, pv_hash(ctx, memprof->records.items[i].guid), i)) return false;
    return true;
}
