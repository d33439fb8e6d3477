/* Turns a run's addresses into frames, and its stacks into records. A large run has millions of addresses but only
 * thousands of distinct ones, so the binary is asked once about each. */
#include "formats/instr_shared/binary_ids.h"
#include "formats/memprof_raw/run.h"
#include "model/canonical_names.h"

/* An address of link time, and the chain of functions that are inlined there. */
typedef struct code_place {
    uint64_t address;
    const uint32_t *frames;
    uint32_t depth; /* 0 if the address is dropped from every stack */
    bool is_call;   /* it stands in some stack after the first place, which is the allocation itself */
} code_place;

typedef struct resolver {
    pv_parse *ps;
    pv_memprof *memprof;
    pv_profiled_binary binary;
    PV_VEC(pv_memory_segment) code; /* the binary's segments in the dump in hand */
    PV_VEC(code_place) places;
    pv_map by_address;
    PV_VEC(uint32_t) stack; /* the frames of the entry in hand */
    bool saw_function_line;
} resolver;

/* ---- Where the binary was loaded ---- */

static bool find_code(resolver *r, const pv_dump *dump) {
    pv_context *ctx = r->ps->ctx;
    r->code.count = 0;
    /* Without IDs, addresses are taken as they are. */
    if (!dump->version->has_build_ids) return PV_PUSH(ctx, &r->code, (pv_memory_segment){.end = UINT64_MAX});
    for (size_t i = 0; i < dump->segment_count; i++)
        if (pv_str_equal(dump->segments[i].build_id, r->binary.build_id) && !PV_PUSH(ctx, &r->code, dump->segments[i]))
            return false;
    return true;
}

static bool check_binary(resolver *r, const pv_memprof_run *run) {
    pv_parse *ps = r->ps;
    const pv_profiled_binary *binary = &r->binary;
    pv_place place = pv_offset_place(PV_DUMP_HEADER_SIZE);
    if (!run->version->has_build_ids)
        return !binary->position_independent ||
               pv_fail(ps, PV_R_WRONG_BINARY, place,
                       "%s is position-independent, and version %d of a raw memory profile does not say where it was "
                       "loaded; link it with -no-pie, or use clang 17 or later",
                       binary->source, run->version->number);
    if (binary->build_id.size == 0)
        return pv_fail(ps, PV_R_WRONG_BINARY, place,
                       "%s has no build ID to find it by in the profile; link it with -Wl,--build-id, and run it again",
                       binary->source);
    for (size_t i = 0; i < run->dump_count; i++) {
        if (!find_code(r, &run->dumps[i])) return false;
        if (r->code.count) return true;
    }
    pv_string program = run->segment_count ? run->segments[0].build_id : PV_NO_NAME;
    return pv_fail(
        ps, PV_R_WRONG_BINARY, place,
        "%s has build ID %s, but the profile is of %s%s and its libraries; name the binary that was profiled",
        binary->source, pv_id_in_hex(binary->build_id).text, program.size ? "build ID " : "a program without one",
        pv_id_in_hex(program).text);
}

/* ---- Addresses ---- */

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

static bool look_up(resolver *r, code_place *place, pv_place in_file) {
    pv_parse *ps = r->ps;
    pv_source_chain chain = {0};
    const char *reason = r->binary.look_up(r->binary.user, place->address, &chain);
    if (reason) return pv_fail(ps, PV_R_BAD_BINARY, PV_NO_PLACE, "%s", reason);
    if (chain.depth == 0 || chain.frames[0].function.size == 0 || is_in_runtime(chain.file)) return true;
    uint32_t *ids = pv_check_depth(ps, chain.depth, in_file) ? pv_arena_alloc(&ps->scratch, chain.depth, 4) : NULL;
    if (!ids) return false;
    for (size_t i = 0; i < chain.depth; i++) {
        const pv_source_frame *source = &chain.frames[i];
        pv_memprof_frame frame = {.line_offset = source->line - source->function_line,
                                  .column = source->column,
                                  .inlined = i + 1 < chain.depth};
        r->saw_function_line |= source->function_line != 0;
        /* With -gmlt alone a function that the compiler made up has no name, and LLVM gives it this one. */
        pv_string name = source->function.size ? source->function : PV_LITERAL("<invalid>");
        if (!pv_spend(ps, sizeof frame + name.size, in_file) ||
            !pv_mem_add_function_name(r->memprof, name, &frame.guid) || !pv_mem_add_frame(r->memprof, frame, &ids[i]))
            return false;
    }
    place->frames = ids;
    place->depth = (uint32_t)chain.depth;
    return true;
}

/* NULL after a reported failure. The pointer lasts until the next call. */
static code_place *place_at(resolver *r, uint64_t address, const pv_dump_entry *entry) {
    pv_context *ctx = r->ps->ctx;
    uint64_t hash = pv_hash(ctx, address);
    pv_probe probe = pv_map_probe(&r->by_address, hash);
    for (uint32_t id; pv_map_next(&r->by_address, &probe, &id);)
        if (r->places.items[id].address == address) return &r->places.items[id];
    code_place fresh = {.address = address};
    /* In a map that is mostly empty the first slot is nearly always the right one, so the branch is foreseen. */
    bool added = look_up(r, &fresh, pv_offset_place(entry->stack_at)) &&
                 pv_map_reserve(ctx, &r->by_address, 3 * (uint64_t)r->places.count) &&
                 pv_map_add(ctx, &r->by_address, hash, r->places.count) && PV_PUSH(ctx, &r->places, fresh);
    return added ? &r->places.items[r->places.count - 1] : NULL;
}

/* An address is a return address less 1, so it is never a segment's first byte. */
static const pv_memory_segment *segment_with(const resolver *r, uint64_t address) {
    for (size_t i = 0; i < r->code.count; i++)
        if (address > r->code.items[i].start && address <= r->code.items[i].end) return &r->code.items[i];
    return NULL;
}

static bool resolve_stack(resolver *r, const pv_dump_entry *entry) {
    pv_place in_file = pv_offset_place(entry->stack_at);
    if (!pv_spend(r->ps, pv_mul_sat(entry->addresses.size, r->code.count), in_file)) return false;
    r->stack.count = 0;
    for (size_t at = 0; at < entry->addresses.size; at += 8) {
        uint64_t address = pv_uint_in(entry->addresses, at, 8, false);
        const pv_memory_segment *segment = segment_with(r, address);
        if (!segment) continue;
        code_place *place = place_at(r, address - segment->offset, entry);
        if (!place || !PV_RESERVE(r->ps->ctx, &r->stack, place->depth)) return false;
        place->is_call |= r->stack.count > 0;
        uint32_t *next = r->stack.items;
        for (size_t i = 0, count = r->stack.count; i < place->depth; i++) next[count + i] = place->frames[i];
        r->stack.count += place->depth;
    }
    return pv_spend(r->ps, (uint64_t)r->stack.count * 4, in_file);
}

/* ---- Records ---- */

static const pv_mem_block *store_block(resolver *r, const pv_dump_version *version, const pv_dump_entry *entry) {
    pv_arena scratch = pv_arena_exact(r->ps->ctx);
    pv_memprof_block block;
    const pv_mem_block *stored =
        pv_combine_blocks(version, entry, &scratch, &block) ? pv_mem_add_block(r->memprof, &block) : NULL;
    pv_arena_free(&scratch);
    return stored;
}

/* A compiler may meet the allocation in any of the functions that it was inlined in, so each gets the site. */
static bool add_allocation(resolver *r, const pv_dump_version *version, const pv_dump_entry *entry) {
    pv_memprof *memprof = r->memprof;
    const pv_mem_block *block = store_block(r, version, entry);
    uint32_t stack;
    if (!block || !pv_mem_add_stack(memprof, r->stack.items, r->stack.count, &stack)) return false;
    for (size_t i = 0;; i++) {
        pv_memprof_frame frame = memprof->frames.items[r->stack.items[i]];
        pv_mem_record *record = pv_mem_record_of(memprof, frame.guid);
        if (!record || !pv_mem_add_allocation(memprof, record, stack, block)) return false;
        if (!frame.inlined) return true;
    }
}

/* Each function of a chain gets it as a call site, once even if it is inlined in itself. */
static bool add_call_sites(resolver *r) {
    pv_memprof *memprof = r->memprof;
    /* By record, of which there are no more than frames. */
    size_t *last_place = pv_arena_zeroed(&r->ps->scratch, memprof->frames.count, sizeof *last_place);
    for (size_t number = 1; last_place && number <= r->places.count; number++) {
        const code_place *place = &r->places.items[number - 1];
        size_t first = place->is_call ? 0 : 1;
        uint32_t stack = 0;
        if (first < place->depth && !pv_mem_add_stack(memprof, place->frames, place->depth, &stack)) return false;
        for (size_t i = first; i < place->depth; i++) {
            pv_mem_record *record = pv_mem_record_of(memprof, memprof->frames.items[place->frames[i]].guid);
            if (!record) return false;
            size_t *last = &last_place[record - memprof->records.items];
            if (*last != number && !pv_mem_add_call_site(memprof, record, stack, NULL, 0)) return false;
            *last = number;
        }
    }
    return last_place != NULL;
}

static bool add_allocations(resolver *r, const pv_memprof_run *run, uint64_t *kept) {
    if (!pv_map_reserve(r->ps->ctx, &r->memprof->stack_ids, run->stack_count)) return false;
    for (size_t i = 0; i < run->dump_count; i++) {
        const pv_dump *dump = &run->dumps[i];
        if (!find_code(r, dump)) return false;
        for (size_t j = 0; j < dump->entry_count; j++) {
            const pv_dump_entry *entry = &dump->entries[j];
            if (entry->repeats) continue;
            if (!resolve_stack(r, entry) || (r->stack.count && !add_allocation(r, run->version, entry))) return false;
            *kept += r->stack.count > 0;
        }
    }
    return true;
}

static bool judge_outcome(const resolver *r, const pv_memprof_run *run, uint64_t kept) {
    pv_parse *ps = r->ps;
    uint64_t stacks = run->stack_count;
    const char *source = r->binary.source;
    if (stacks && !kept)
        return pv_fail(ps, PV_R_NEEDS_PROFILED_BINARY, PV_NO_PLACE,
                       "no address of the profile's %" PRIu64 " stack%s lies in a function of the debug info of %s; "
                       "%swas the code that allocates built with -g, or with -gmlt -fdebug-info-for-profiling?",
                       stacks, pv_plural(stacks), source,
                       run->version->has_build_ids ? "" : "is that the profiled binary, and ");
    if (kept < stacks)
        pv_note(ps->ctx, PV_R_LOST_DATA, PV_NO_PLACE, PV_NO_NAME,
                "left out %" PRIu64 " of %" PRIu64 " stacks, which have no frame in the debug info of %s",
                stacks - kept, stacks, source);
    if (kept && !r->saw_function_line)
        pv_note(ps->ctx, PV_R_LOST_DESCRIPTION, PV_NO_PLACE, PV_NO_NAME,
                "the debug info of %s gives no function's first line, so the frames have lines in place of offsets; "
                "-fdebug-info-for-profiling adds them",
                source);
    return true;
}

bool pv_resolve_run(pv_parse *ps, pv_memprof_run *run, pv_memprof *memprof) {
    pv_context *ctx = ps->ctx;
    resolver r = {.ps = ps, .memprof = memprof};
    if (!pv_copy_options(&r.binary, offsetof(pv_profiled_binary, reserved), ps->options.profiled_binary) ||
        !r.binary.look_up)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "the profiled binary lacks its size or its look_up, or sets a member that this library does "
                         "not know");
    if (!r.binary.source) r.binary.source = "the profiled binary";
    uint64_t kept = 0;
    bool ok =
        check_binary(&r, run) && add_allocations(&r, run, &kept) && add_call_sites(&r) && judge_outcome(&r, run, kept);
    run->stack_count = kept;
    run->dumps = NULL;
    run->dump_count = 0;
    PV_VEC_FREE(ctx, &r.code);
    PV_VEC_FREE(ctx, &r.places);
    PV_VEC_FREE(ctx, &r.stack);
    pv_map_free(ctx, &r.by_address);
    return ok;
}
