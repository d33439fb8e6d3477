/* Raw memory profiles. The library cannot make one from records, so the bytes are laid out here, and the records that
 * they stand for are drafted beside them. */
#include "generator_draft.h"
#include "harness/made_up_code.h"

#include <stdlib.h>

enum { MOST_STACKS = 6, DEEPEST = 5, PLACES = 12, LONGEST_HISTOGRAM = 5, ID_ROOM = 32 };
enum { CODE_AT = 0x1000, CODE_SIZE = 0x1000, LIBRARY_AT = 0x7f000000 };

#define BUILD_ID "made-up-id"

typedef struct run_draft {
    pvg_draft *draft;
    pv_draft *built;
    uint32_t version;
    uint64_t bias;
    uint64_t places[PLACES]; /* addresses of link time, in the order of their first use */
    bool is_call[PLACES];
    unsigned place_count;
    uint64_t next_id;
} run_draft;

static pvf_code code_of_the_binary;

const pv_profiled_binary pvg_profiled_binary = {.size = sizeof pvg_profiled_binary,
                                                .build_id = {BUILD_ID, sizeof BUILD_ID - 1},
                                                .look_up = pvf_look_up,
                                                .user = &code_of_the_binary};

static void put(FILE *out, size_t width, uint64_t value) {
    for (; width > 0; width--, value >>= 8) fputc((int)(value & 0xff), out);
}

/* Returns the depth of the chain. */
static size_t frames_at(uint64_t address, pv_memprof_frame *frames) {
    pvf_code code;
    pv_source_chain chain = {0};
    pvf_look_up(&code, address, &chain);
    if (chain.depth > PVF_DEEPEST_CHAIN) abort();
    for (size_t i = 0; i < chain.depth; i++) {
        const pv_source_frame *source = &chain.frames[i];
        frames[i] = (pv_memprof_frame){.guid = pv_name_hash(source->function),
                                       .line_offset = source->line - source->function_line,
                                       .column = source->column,
                                       .inlined = i + 1 < chain.depth};
    }
    return chain.depth;
}

static void put_segment(const run_draft *run, uint64_t start, uint64_t bias, pv_string id) {
    FILE *out = run->draft->output;
    put(out, 8, start);
    put(out, 8, start + CODE_SIZE);
    put(out, 8, bias);
    if (run->version >= 3) put(out, 8, id.size);
    for (size_t i = 0; i < ID_ROOM; i++) fputc(run->version >= 3 && i < id.size ? id.data[i] : 0, out);
}

static bool is_wide(int field) {
    return (field >= PV_MEM_TOTAL_ACCESS_COUNT && field <= PV_MEM_TOTAL_SIZE) || field == PV_MEM_TOTAL_LIFETIME ||
           field == PV_MEM_DATA_TYPE_ID || field == PV_MEM_TOTAL_ACCESS_DENSITY ||
           field == PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY || field == PV_MEM_ACCESS_HISTOGRAM;
}

static pv_memprof_block put_block(run_draft *run, FILE *out) {
    int last = run->version < 4 ? PV_MEM_MAX_LIFETIME_ACCESS_DENSITY : PV_MEM_ACCESS_HISTOGRAM;
    if (run->version == 1) last = PV_MEM_DATA_TYPE_ID;
    pv_memprof_block block = {0};
    for (int field = PV_MEM_ALLOC_COUNT; field <= last; field++) {
        block.fields |= PV_MEM_BIT(field);
        block.values[field] = field == PV_MEM_ACCESS_HISTOGRAM_SIZE ? pvg_between(run->draft, 0, LONGEST_HISTOGRAM)
                                                                    : pvg_count(run->draft, is_wide(field) ? 56 : 32);
        put(out, is_wide(field) ? 8 : 4, block.values[field]);
    }
    for (uint64_t i = 0; i < block.values[PV_MEM_ACCESS_HISTOGRAM_SIZE]; i++)
        put(out, run->version == 4 ? 8 : 2, pvg_count(run->draft, 16));
    return block;
}

/* The number of a place that has a function. */
static unsigned any_place(run_draft *run) {
    unsigned number = pvg_between(run->draft, 0, run->place_count) % PLACES;
    if (number == run->place_count) {
        run->places[number] = (7 * (CODE_AT / 6 + 20 * number + pvg_between(run->draft, 0, 19))) + 1;
        run->place_count++;
    }
    return number;
}

static void put_stack(run_draft *run, FILE *out, const pv_memprof_block *block) {
    pv_memprof_frame frames[DEEPEST * PVF_DEEPEST_CHAIN] = {0};
    size_t depth = 0;
    unsigned count = pvg_between(run->draft, 1, DEEPEST);
    unsigned dropped_before = pvg_between(run->draft, 0, 2 * DEEPEST);
    put(out, 8, count + (dropped_before < count));
    for (unsigned i = 0; i < count; i++) {
        if (i == dropped_before) put(out, 8, 7 * (uint64_t)(LIBRARY_AT / 7 + 1));
        unsigned number = any_place(run);
        put(out, 8, run->places[number] + run->bias);
        run->is_call[number] |= i > 0;
        depth += frames_at(run->places[number], frames + depth);
    }
    for (size_t i = 0; i == 0 || frames[i - 1].inlined; i++)
        pv_draft_add_allocation(run->built, frames[i].guid, frames, depth, block);
}

/* Frees it too. */
static void put_part(FILE *out, text_builder *part) {
    if (fwrite(part->text, 1, part->size, out) != part->size) abort();
    free(part->text);
}

static void put_dump(run_draft *run) {
    FILE *out = run->draft->output;
    text_builder blocks;
    text_builder stacks;
    begin_text(&blocks);
    begin_text(&stacks);
    unsigned count = pvg_between(run->draft, run->next_id == 0, MOST_STACKS);
    put(blocks.stream, 8, count);
    put(stacks.stream, 8, count);
    for (unsigned i = 0; i < count; i++) {
        run->next_id += 1 + pvg_count(run->draft, 56);
        put(blocks.stream, 8, run->next_id);
        put(stacks.stream, 8, run->next_id);
        pv_memprof_block block = put_block(run, blocks.stream);
        put_stack(run, stacks.stream, &block);
    }
    end_text(&blocks);
    end_text(&stacks);

    size_t padding = -blocks.size % 8;
    uint64_t blocks_at = 48 + 8 + (2 * (run->version >= 3 ? 64 : 56));
    uint64_t stacks_at = blocks_at + blocks.size + padding;
    const uint64_t start[] = {0xff6d70726f667281, run->version, stacks_at + stacks.size, 48, blocks_at, stacks_at, 2};
    for (size_t i = 0; i < PVG_COUNT_OF(start); i++) put(out, 8, start[i]);
    put_segment(run, CODE_AT + run->bias, run->bias, pvg_profiled_binary.build_id);
    put_segment(run, LIBRARY_AT, LIBRARY_AT, pv_string_of("a library"));
    put_part(out, &blocks);
    put(out, padding, 0);
    put_part(out, &stacks);
}

static void add_call_sites(const run_draft *run, unsigned number) {
    pv_memprof_frame frames[PVF_DEEPEST_CHAIN];
    size_t depth = frames_at(run->places[number], frames);
    size_t first = !run->is_call[number];
    for (size_t i = first; i < depth; i++) {
        bool is_new = true;
        for (size_t k = first; k < i; k++) is_new &= frames[k].guid != frames[i].guid;
        if (is_new) pv_draft_add_call_site(run->built, frames[i].guid, frames, depth, NULL, 0);
    }
}

pv_status pvg_generate_raw_memory(pvg_draft *draft) {
    run_draft run = {.draft = draft, .version = draft->target->version};
    if (run.version >= 3 && pvg_one_in(draft, 2)) run.bias = (uint64_t)pvg_between(draft, 1, 0xffff) << 32;
    pv_draft_options options = {.size = sizeof options, .family = PV_MEMPROF};
    pv_status status = pv_draft_new(draft->context, &options, &run.built);
    if (status != PV_OK) return status;
    for (unsigned dumps = pvg_between(draft, 1, 3); dumps > 0; dumps--) put_dump(&run);
    for (unsigned number = 0; number < run.place_count; number++) add_call_sites(&run, number);
    status = pv_draft_finish(run.built, &draft->result->content);
    pv_draft_free(run.built);
    return status;
}
