#include "formats/memprof_raw/code_places.h"

#include "model/canonical_names.h"

void pv_code_places_free(pv_code_places *places) {
    pv_context *ctx = places->ps->ctx;
    PV_VEC_FREE(ctx, &places->code);
    PV_VEC_FREE(ctx, &places->all);
    PV_VEC_FREE(ctx, &places->chains);
    pv_map_free(ctx, &places->by_address);
}

bool pv_find_code(pv_code_places *places, const pv_dump *dump) {
    pv_context *ctx = places->ps->ctx;
    places->code.count = 0;
    /* Without IDs, addresses are taken as they are. */
    if (!dump->version->has_build_ids) return PV_PUSH(ctx, &places->code, (pv_memory_segment){.end = UINT64_MAX});
    for (size_t i = 0; i < dump->segment_count; i++)
        if (pv_str_equal(dump->segments[i].build_id, places->binary.build_id) &&
            !PV_PUSH(ctx, &places->code, dump->segments[i]))
            return false;
    return true;
}

/* An address is a return address less 1, so it is never a segment's first byte. */
static const pv_memory_segment *segment_with(const pv_code_places *places, uint64_t address) {
    for (size_t i = 0; i < places->code.count; i++)
        if (address > places->code.items[i].start && address <= places->code.items[i].end)
            return &places->code.items[i];
    return NULL;
}

static inline pv_code_place *find_place(const pv_code_places *places, uint64_t address) {
    pv_probe probe = pv_map_probe(&places->by_address, pv_hash(places->ps->ctx, address));
    for (uint32_t id; pv_map_next(&places->by_address, &probe, &id);)
        if (places->all.items[id].address == address) return &places->all.items[id];
    return NULL;
}

/* The allocator's entry points would otherwise start every stack, in a program that has the runtime's debug info. */
static bool is_in_runtime(pv_string path) {
    static const char *const files[] = {"memprof_malloc_linux.cpp", "memprof_interceptors.cpp",
                                        "memprof_new_delete.cpp"};
    pv_string folder;
    (void)pv_str_split_last(path, '/', &folder, &path);
    for (size_t i = 0; i < PV_COUNT_OF(files); i++)
        if (pv_str_equal(path, pv_str(files[i]))) return true;
    return false;
}

static bool look_up(pv_code_places *places, pv_code_place *place, pv_place in_file) {
    pv_parse *ps = places->ps;
    pv_source_chain chain = {0};
    const char *reason = places->binary.look_up(places->binary.user, place->address, &chain);
    if (reason) return pv_fail(ps, PV_R_BAD_BINARY, PV_NO_PLACE, "%s", reason);
    if (chain.depth == 0 || chain.frames[0].function.size == 0 || is_in_runtime(chain.file)) return true;
    if (!pv_check_depth(ps, chain.depth, in_file) || !pv_check_item_count(ps->ctx, places->chains.count) ||
        !PV_RESERVE(ps->ctx, &places->chains, chain.depth + PV_SHORT_CHAIN))
        return false;
    uint32_t *ids = places->chains.items + places->chains.count;
    for (size_t i = 0; i < chain.depth; i++) {
        const pv_source_frame *source = &chain.frames[i];
        pv_memprof_frame frame = {.line_offset = source->line - source->function_line,
                                  .column = source->column,
                                  .inlined = i + 1 < chain.depth};
        places->saw_function_line |= source->function_line != 0;
        /* With -gmlt alone a function that the compiler made up has no name, and LLVM gives it this one. */
        pv_string name = source->function.size ? source->function : PV_LITERAL("<invalid>");
        if (!pv_spend(ps, sizeof frame + name.size, in_file) ||
            !pv_mem_add_function_name(places->memprof, name, &frame.guid) ||
            !pv_mem_add_frame(places->memprof, frame, &ids[i]))
            return false;
    }
    place->first_frame = (uint32_t)places->chains.count;
    place->depth = (uint16_t)chain.depth;
    places->chains.count += chain.depth;
    return true;
}

/* NULL after a reported failure. */
static pv_code_place *add_place(pv_code_places *places, uint64_t address, const pv_dump_entry *entry) {
    pv_context *ctx = places->ps->ctx;
    pv_code_place fresh = {.address = address};
    /* In a map that is mostly empty the first slot is nearly always the right one, so the branch is foreseen. */
    bool added = look_up(places, &fresh, pv_offset_place(entry->stack_at)) &&
                 pv_map_reserve(ctx, &places->by_address, 3 * (uint64_t)places->all.count) &&
                 pv_map_add(ctx, &places->by_address, pv_hash(places->ps->ctx, address), places->all.count) &&
                 PV_PUSH(ctx, &places->all, fresh);
    return added ? &places->all.items[places->all.count - 1] : NULL;
}

bool pv_learn_addresses(pv_code_places *places, const pv_dump_entry *entry, uint64_t *depth) {
    *depth = 0;
    for (size_t at = 0; at < entry->addresses.size; at += 8) {
        uint64_t address = pv_uint_in(entry->addresses, at, 8, false);
        const pv_memory_segment *segment = segment_with(places, address);
        if (!segment) continue;
        pv_code_place *place = find_place(places, address - segment->offset);
        if (!place) place = add_place(places, address - segment->offset, entry);
        if (!place) return false;
        place->is_call |= *depth > 0;
        *depth += place->depth;
    }
    return true;
}

bool pv_list_frames(const pv_code_places *places, const pv_dump_entry *entry, uint32_t *frames, size_t room,
                    size_t *depth) {
    size_t count = 0;
    for (size_t at = 0; at < entry->addresses.size; at += 8) {
        uint64_t address = pv_uint_in(entry->addresses, at, 8, false);
        const pv_memory_segment *segment = segment_with(places, address);
        if (!segment) continue;
        const pv_code_place *place = find_place(places, address - segment->offset);
        if (!place || (count > 0 && !place->is_call) || place->depth > room - count) return false;
        if (place->depth == 0) continue;
        const uint32_t *chain = places->chains.items + place->first_frame;
        if (place->depth <= PV_SHORT_CHAIN) memcpy(frames + count, chain, PV_SHORT_CHAIN * sizeof *chain);
        else memcpy(frames + count, chain, place->depth * sizeof *chain);
        count += place->depth;
    }
    *depth = count;
    return true;
}
