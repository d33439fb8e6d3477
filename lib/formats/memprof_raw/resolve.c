/* Turns a run's stacks into records. */
#include "core/parallel.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/memprof_raw/code_places.h"

enum { USUAL_DEPTH = 160, STACKS_OF_A_BATCH = 256, STACKS_OF_A_SLICE = 16 };

typedef struct waiting_stack {
    const pv_dump_entry *entry;
    bool is_listed; /* in `frames` */
    uint64_t depth, hash;
    uint32_t frames[USUAL_DEPTH + PV_SHORT_CHAIN];
} waiting_stack;

typedef struct stack_batch {
    waiting_stack *stacks;
    size_t count;
} stack_batch;

/* While the other threads list the frames of one batch, this one adds the batch before it. */
typedef struct resolver {
    const pv_dump_version *version;
    pv_code_places places;
    size_t batch_size;
    stack_batch listing, adding;
    PV_VEC(uint32_t) frames; /* of a stack that was not listed ahead */
    uint64_t kept;
    bool ok;
} resolver;

static bool check_binary(resolver *r, const pv_memprof_run *run) {
    pv_parse *ps = r->places.ps;
    const pv_profiled_binary *binary = &r->places.binary;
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
        if (!pv_find_code(&r->places, &run->dumps[i])) return false;
        if (r->places.code.count) return true;
    }
    pv_string program = run->segment_count ? run->segments[0].build_id : PV_NO_NAME;
    return pv_fail(
        ps, PV_R_WRONG_BINARY, place,
        "%s has build ID %s, but the profile is of %s%s and its libraries; name the binary that was profiled",
        binary->source, pv_id_in_hex(binary->build_id).text, program.size ? "build ID " : "a program without one",
        pv_id_in_hex(program).text);
}

static const pv_mem_block *store_block(resolver *r, const pv_dump_entry *entry) {
    pv_arena scratch = pv_arena_exact(r->places.ps->ctx);
    pv_memprof_block block;
    const pv_mem_block *stored =
        pv_combine_blocks(r->version, entry, &scratch, &block) ? pv_mem_add_block(r->places.memprof, &block) : NULL;
    r->places.ps->counted = pv_add_sat(r->places.ps->counted, block.values[PV_MEM_TOTAL_SIZE]);
    pv_arena_free(&scratch);
    return stored;
}

/* A compiler may meet the allocation in any of the functions that it was inlined in, so each gets the site. */
static bool add_allocation(resolver *r, const pv_dump_entry *entry, const pv_mem_hashed_stack *frames) {
    pv_memprof *memprof = r->places.memprof;
    r->kept++;
    const pv_mem_block *block = store_block(r, entry);
    uint32_t stack;
    if (!block || !pv_mem_add_hashed_stack(memprof, frames, &stack)) return false;
    for (size_t i = 0;; i++) {
        pv_memprof_frame frame = memprof->frames.items[frames->frames[i]];
        pv_mem_record *record = pv_mem_record_of(memprof, frame.guid);
        if (!record || !pv_mem_add_allocation(memprof, record, stack, block)) return false;
        if (!frame.inlined) return true;
    }
}

/* Each function of a chain gets it as a call site, once even if it is inlined in itself. */
static bool add_call_sites(resolver *r) {
    pv_memprof *memprof = r->places.memprof;
    /* By record, of which there are no more than frames. */
    size_t *last_place = pv_arena_zeroed(&r->places.ps->scratch, memprof->frames.count, sizeof *last_place);
    for (size_t number = 1; last_place && number <= r->places.all.count; number++) {
        const pv_code_place *place = &r->places.all.items[number - 1];
        size_t first = place->is_call ? 0 : 1;
        if (first >= place->depth) continue;
        const uint32_t *chain = r->places.chains.items + place->first_frame;
        uint32_t stack;
        if (!pv_mem_add_stack(memprof, chain, place->depth, &stack)) return false;
        for (size_t i = first; i < place->depth; i++) {
            pv_mem_record *record = pv_mem_record_of(memprof, memprof->frames.items[chain[i]].guid);
            if (!record) return false;
            size_t *last = &last_place[record - memprof->records.items];
            if (*last != number && !pv_mem_add_call_site(memprof, record, stack, NULL, 0)) return false;
            *last = number;
        }
    }
    return last_place != NULL;
}

static void list_stacks(void *user, size_t from, size_t to) {
    const resolver *r = user;
    for (waiting_stack *stack = r->listing.stacks + from; stack < r->listing.stacks + to; stack++) {
        size_t depth = 0;
        stack->is_listed = pv_list_frames(&r->places, stack->entry, stack->frames, USUAL_DEPTH, &depth);
        stack->depth = depth;
        stack->hash = pv_mem_hash_stack(r->places.memprof, stack->frames, depth);
    }
}

static bool add_stack(resolver *r, const waiting_stack *stack) {
    if (!pv_spend(r->places.ps, stack->depth * 4, pv_offset_place(stack->entry->stack_at))) return false;
    if (stack->depth == 0) return true;
    pv_mem_hashed_stack frames = {stack->frames, (size_t)stack->depth, stack->hash};
    if (!stack->is_listed) {
        if (!PV_RESERVE(r->places.ps->ctx, &r->frames, stack->depth + PV_SHORT_CHAIN) ||
            !pv_list_frames(&r->places, stack->entry, r->frames.items, frames.depth, &frames.depth))
            return false;
        frames.frames = r->frames.items;
        frames.hash = pv_mem_hash_stack(r->places.memprof, frames.frames, frames.depth);
    }
    return add_allocation(r, stack->entry, &frames);
}

static void add_stacks(void *user) {
    enum { AHEAD = 4 };
    resolver *r = user;
    const waiting_stack *stacks = r->adding.stacks;
    size_t count = r->adding.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (i + AHEAD + AHEAD < count) __builtin_prefetch(&stacks[i + AHEAD + AHEAD]);
        if (i + AHEAD < count) {
            const waiting_stack *later = &stacks[i + AHEAD];
            pv_map_prefetch(&r->places.memprof->stack_ids, later->hash);
            pv_prefetch_bytes(later->frames, later->is_listed ? (size_t)later->depth * sizeof *later->frames : 0);
        }
        ok = add_stack(r, &stacks[i]);
    }
    r->ok = ok;
}

/* Takes the entries from `*next` on, and pays for finding each address's segment. */
static bool fill_batch(resolver *r, const pv_dump *dump, size_t *next) {
    for (r->listing.count = 0; *next < dump->entry_count && r->listing.count < r->batch_size; ++*next) {
        const pv_dump_entry *entry = &dump->entries[*next];
        if (entry->repeats) continue;
        if (!pv_spend(r->places.ps, pv_mul_sat(entry->addresses.size, r->places.code.count),
                      pv_offset_place(entry->stack_at)))
            return false;
        r->listing.stacks[r->listing.count++].entry = entry;
    }
    return true;
}

static bool add_dump(resolver *r, const pv_dump *dump) {
    size_t next = 0;
    if (!pv_find_code(&r->places, dump)) return false;
    do {
        if (!fill_batch(r, dump, &next)) return false;
        pv_in_slices_beside(r->places.ps->ctx, r->listing.count, STACKS_OF_A_SLICE, list_stacks, add_stacks, r);
        if (!r->ok) return false;
        stack_batch listed = r->listing;
        r->listing = r->adding;
        r->adding = listed;
        /* No slice is reading the places now, so they may change. */
        for (waiting_stack *stack = listed.stacks; stack < listed.stacks + listed.count; stack++)
            if (!stack->is_listed && !pv_learn_addresses(&r->places, stack->entry, &stack->depth)) return false;
    } while (r->adding.count > 0);
    return true;
}

static bool add_allocations(resolver *r, const pv_memprof_run *run) {
    r->batch_size = (size_t)pv_min(run->stack_count, STACKS_OF_A_BATCH);
    r->listing.stacks = pv_arena_alloc(&r->places.ps->scratch, 2 * (uint64_t)r->batch_size, sizeof(waiting_stack));
    if (!r->listing.stacks || !pv_map_reserve(r->places.ps->ctx, &r->places.memprof->stack_ids, run->stack_count))
        return false;
    r->adding.stacks = r->listing.stacks + r->batch_size;
    for (size_t i = 0; i < run->dump_count; i++)
        if (!add_dump(r, &run->dumps[i])) return false;
    return true;
}

static bool judge_outcome(const resolver *r, const pv_memprof_run *run) {
    uint64_t kept = r->kept;
    pv_parse *ps = r->places.ps;
    uint64_t stacks = run->stack_count;
    const char *source = r->places.binary.source;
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
    if (kept && !r->places.saw_function_line)
        pv_note(ps->ctx, PV_R_LOST_DESCRIPTION, PV_NO_PLACE, PV_NO_NAME,
                "the debug info of %s gives no function's first line, so the frames have lines in place of offsets; "
                "-fdebug-info-for-profiling adds them",
                source);
    return true;
}

bool pv_resolve_run(pv_parse *ps, pv_memprof_run *run, pv_memprof *memprof) {
    pv_context *ctx = ps->ctx;
    resolver r = {.version = run->version, .places = {.ps = ps, .memprof = memprof}};
    if (!pv_copy_options(&r.places.binary, offsetof(pv_profiled_binary, reserved), ps->options.profiled_binary) ||
        !r.places.binary.look_up)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "the profiled binary lacks its size or its look_up, or sets a member that this library does "
                         "not know");
    if (!r.places.binary.source) r.places.binary.source = "the profiled binary";
    bool ok = check_binary(&r, run) && add_allocations(&r, run) && add_call_sites(&r) && judge_outcome(&r, run);
    run->stack_count = r.kept;
    run->dumps = NULL;
    run->dump_count = 0;
    pv_code_places_free(&r.places);
    PV_VEC_FREE(ctx, &r.frames);
    return ok;
}
