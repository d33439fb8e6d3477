/* Frames and stacks, in each of the forms that the versions give them. */
#include "core/salvage.h"
#include "formats/memprof/reader.h"

enum { WORD = 4 };
#define SIGN_BIT (UINT64_C(1) << 31)

static bool find_key(const pv_context *ctx, const pv_mem_keys *keys, uint64_t key, uint32_t *id) {
    pv_probe probe = pv_map_probe(&keys->by_key, pv_hash(ctx, key));
    for (uint32_t i; pv_map_next(&keys->by_key, &probe, &i);) {
        *id = keys->all.items[i].index;
        if (keys->all.items[i].key == key) return true;
    }
    return false;
}

static bool add_key(pv_parse *ps, pv_mem_keys *keys, pv_keyed item, const char *what, pv_place place) {
    uint32_t known;
    if (find_key(ps->ctx, keys, item.key, &known))
        return pv_fail(ps, PV_R_LOOKUP_TABLE, place,
                       "the %s ID 0x%016" PRIx64 " has a second entry, which a compiler would never reach", what,
                       item.key);
    return PV_PUSH(ps->ctx, &keys->all, item) &&
           pv_map_add(ps->ctx, &keys->by_key, pv_hash(ps->ctx, item.key), keys->all.count - 1);
}

static bool read_key(const pv_mem_reader *reader, pv_cur *c, const pv_mem_keys *keys, const char *field, uint32_t *id) {
    pv_place place = pv_here(c);
    uint64_t key;
    if (!pv_u64(c, field, &key)) return false;
    return reader->only_lists || find_key(c->ps->ctx, keys, key, id) ||
           pv_fail(c->ps, PV_R_BAD_INDEX, place, "the %s 0x%016" PRIx64 " is not in its table; one of them is damaged",
                   field, key);
}

static bool read_frame(pv_mem_reader *reader, pv_cur *c, uint32_t *id) {
    pv_memprof_frame frame = {0};
    uint64_t inlined;
    if (!pv_u64(c, "frame's GUID", &frame.guid) || !pv_u32(c, "LineOffset", &frame.line_offset) ||
        !pv_u32(c, "Column", &frame.column) || !pv_uint(c, 1, "IsInlineFrame", &inlined))
        return false;
    if (inlined > 1)
        return pv_fail(c->ps, PV_R_BAD_FIELD, pv_offset_place(c->offset - 1),
                       "a frame's IsInlineFrame is %" PRIu64 ", expected 0 or 1; the frames are damaged", inlined);
    frame.inlined = inlined;
    return pv_mem_add_frame(reader->memprof, frame, id);
}

static bool read_frame_item(void *user, uint64_t key, pv_cur *data, pv_place place) {
    pv_mem_reader *reader = user;
    pv_keyed item = {.key = key};
    return read_frame(reader, data, &item.index) && pv_expect_end(data) &&
           add_key(reader->ps, &reader->frame_keys, item, "frame", place);
}

const pv_mem_table pv_mem_frame_table = {"the table of frames", "frame ID", true, read_frame_item};

/* Makes room for a stack whose frames are known to fit the input. */
static bool begin_stack(pv_mem_reader *reader, uint64_t depth, pv_place place) {
    if (depth == 0)
        return pv_fail(reader->ps, PV_R_BAD_FIELD, place, "a stack has no frames; was it overwritten with zeros?");
    return PV_RESERVE(reader->ps->ctx, &reader->stack, depth);
}

static bool read_frame_ids(pv_mem_reader *reader, pv_cur *c, uint64_t depth, pv_place place, uint32_t *stack) {
    if (!pv_need(c, depth, 8, "a stack") || !begin_stack(reader, depth, place)) return false;
    for (size_t i = 0; i < depth; i++)
        if (!read_key(reader, c, &reader->frame_keys, "frame ID", &reader->stack.items[i])) return false;
    return reader->only_lists || pv_mem_add_stack(reader->memprof, reader->stack.items, (size_t)depth, stack);
}

static bool read_stack_item(void *user, uint64_t key, pv_cur *data, pv_place place) {
    pv_mem_reader *reader = user;
    pv_keyed item = {.key = key};
    return read_frame_ids(reader, data, pv_left(data) / 8, place, &item.index) && pv_expect_end(data) &&
           add_key(reader->ps, &reader->stack_keys, item, "stack", place);
}

const pv_mem_table pv_mem_stack_table = {"the table of stacks", "stack ID", false, read_stack_item};

static bool read_frame_array(pv_mem_reader *reader, pv_cur *file, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        uint32_t id = PV_NO_ID;
        if (!pv_need(file, 1, PV_MEM_FRAME_SIZE, "the frames of the MemProf section") ||
            (!read_frame(reader, file, &id) && !pv_survives(reader->ps)) ||
            !PV_PUSH(reader->ps->ctx, &reader->frame_array, id))
            return false;
        PV_MEANS(reader->ps, "frame %" PRIu64, i);
    }
    return true;
}

/* Only a record says which words are depths, so the others are listed alike. */
static void explain_radix(pv_cur radix) {
    uint64_t word;
    for (uint64_t i = 0; !pv_at_end(&radix) && pv_uint(&radix, WORD, "radix word", &word); i++) {
        if (word & SIGN_BIT)
            PV_MEANS(radix.ps, "word %" PRIu64 ": a jump to word %" PRIu64, i, i + (2 * SIGN_BIT) - word);
        else PV_MEANS(radix.ps, "word %" PRIu64 ": a depth or a frame", i);
    }
}

bool pv_mem_read_arrays(pv_mem_reader *reader, pv_cur *file) {
    pv_parse *ps = reader->ps;
    uint64_t frames_size = reader->offsets[M_RADIX_ARRAY] - file->offset;
    uint64_t radix_size = reader->offsets[M_RECORD_CHAINS] - reader->offsets[M_RADIX_ARRAY];
    if (frames_size % PV_MEM_FRAME_SIZE || radix_size % WORD)
        return pv_fail(ps, PV_R_BAD_OFFSET, pv_here(file),
                       "the MemProf header leaves %" PRIu64 " bytes for frames and %" PRIu64
                       " for the radix array, expected multiples of 17 and 4; it or the schema is damaged",
                       frames_size, radix_size);
    if (!read_frame_array(reader, file, frames_size / PV_MEM_FRAME_SIZE) ||
        !pv_take(file, radix_size, 1, "the radix array", &reader->radix))
        return false;
    if (pv_explaining(ps)) explain_radix(reader->radix);
    reader->stack_at_word = pv_arena_zeroed(&ps->scratch, radix_size / WORD, sizeof *reader->stack_at_word);
    return reader->stack_at_word != NULL;
}

static pv_place place_of_word(const pv_mem_reader *reader, uint64_t index) {
    return pv_offset_place(reader->radix.offset + (index * WORD));
}

/* Reads the frame at `at`, or the one that a jump there leads to, and moves past it. Jumps go only forward and cannot
 * follow each other, so there are no cycles, and a stack takes as many steps as it has frames. */
static bool next_frame(const pv_mem_reader *reader, uint64_t *at, uint32_t *id) {
    uint64_t words = pv_left(&reader->radix) / WORD;
    uint64_t from = *at;
    uint64_t word;
    if (!pv_peek(&reader->radix, from * WORD, WORD, &word))
        return pv_fail(reader->ps, PV_R_BAD_INDEX, place_of_word(reader, from - 1),
                       "a stack runs past the end of the radix array's %" PRIu64 " words; a depth or a jump is damaged",
                       words);
    if (word & SIGN_BIT) {
        *at += (2 * SIGN_BIT) - word;
        bool inside = pv_peek(&reader->radix, *at * WORD, WORD, &word);
        if (!inside || (word & SIGN_BIT))
            return pv_fail(reader->ps, PV_R_BAD_INDEX, place_of_word(reader, from),
                           "a jump in the radix array leads to word %" PRIu64 " of %" PRIu64
                           ", %s; expected a frame, so the array is damaged",
                           *at, words, inside ? "which is another jump" : "past its end");
    }
    *id = word < reader->frame_array.count ? reader->frame_array.items[word] : PV_NO_ID;
    ++*at;
    return *id != PV_NO_ID || pv_fail(reader->ps, PV_R_BAD_INDEX, place_of_word(reader, *at - 1),
                                      "a stack has frame %" PRIu64 ", but there are %zu; the radix array is damaged",
                                      word, reader->frame_array.count);
}

static bool read_radix_stack(pv_mem_reader *reader, pv_cur *record, uint32_t *stack) {
    pv_place place = pv_here(record);
    uint64_t words = pv_left(&reader->radix) / WORD;
    uint64_t start;
    uint64_t depth;
    if (!pv_uint(record, WORD, "stack's index in the radix array", &start)) return false;
    if (!pv_peek(&reader->radix, start * WORD, WORD, &depth))
        return pv_fail(reader->ps, PV_R_BAD_INDEX, place,
                       "a stack starts at word %" PRIu64 ", but the radix array has %" PRIu64 "; the record is damaged",
                       start, words);
    PV_MEANS(reader->ps, "%" PRIu64 " frame%s at 0x%" PRIx64, depth, pv_plural(depth),
             place_of_word(reader, start + 1).position);
    *stack = reader->stack_at_word[start] - 1;
    if (*stack != PV_NO_ID) return true;
    if (depth >= words - start)
        return pv_fail(reader->ps, PV_R_BAD_INDEX, place_of_word(reader, start),
                       "a stack has a depth of %" PRIu64 ", but only %" PRIu64
                       " words follow in the radix array; it, or the index at byte %" PRIu64 ", is damaged",
                       depth, words - start - 1, place.position);
    if (!pv_spend(reader->ps, depth, place) || !begin_stack(reader, depth, place_of_word(reader, start))) return false;
    uint64_t at = start + 1;
    for (size_t level = 0; level < depth; level++)
        if (!next_frame(reader, &at, &reader->stack.items[level])) return false;
    if (!pv_mem_add_stack(reader->memprof, reader->stack.items, (size_t)depth, stack)) return false;
    reader->stack_at_word[start] = *stack + 1;
    return true;
}

static bool read_reference(pv_mem_reader *reader, pv_cur *record, uint32_t *stack) {
    pv_place place = pv_here(record);
    uint64_t depth;
    switch (reader->row->stacks) {
    case M_FRAME_IDS:
        return pv_u64(record, "stack's depth", &depth) && read_frame_ids(reader, record, depth, place, stack);
    case M_STACK_ID: return read_key(reader, record, &reader->stack_keys, "stack ID", stack);
    default: return read_radix_stack(reader, record, stack);
    }
}

/* A few bytes can name a deep stack, which whoever uses the site then walks. So each use is charged here, for
 * the bytes that it would take in version 0. */
bool pv_mem_read_stack(pv_mem_reader *reader, pv_cur *record, uint32_t *stack) {
    pv_place place = pv_here(record);
    return read_reference(reader, record, stack) &&
           (reader->only_lists ||
            pv_spend(reader->ps, 8 * (uint64_t)reader->memprof->stacks.items[*stack].depth, place));
}
