#include "formats/memprof_raw/dump.h"

#include "core/salvage.h"

enum { SEGMENTS, BLOCKS, STACKS, PARTS };

typedef struct dump_part {
    pv_cur rest;
    uint64_t missing; /* the bytes that lie past the end of the file */
} dump_part;

typedef struct dump_reader {
    pv_parse *ps;
    pv_dump *dump;
    dump_part parts[PARTS];
    size_t fields_size; /* of a block */
    pv_map by_id;       /* of the dump's entries */
} dump_reader;

/* ---- The header ---- */

static bool read_version(pv_cur *file, pv_dump *dump) {
    pv_parse *ps = file->ps;
    uint64_t word;
    if (!pv_u64(file, "Magic", &word)) return false;
    PV_MEANS(ps, "raw memory profile");
    pv_place place = pv_here(file);
    if (!pv_u64(file, "Version", &word)) return false;
    if (dump->offset == 0) ps->version = (uint32_t)pv_min(word, UINT32_MAX);
    dump->version = pv_dump_version_row(word);
    if (!dump->version)
        return pv_fail(ps, PV_R_UNKNOWN_VERSION, place,
                       "version %" PRIu64 " of a raw memory profile, expected 1 to %d; is it from a newer LLVM?", word,
                       PV_NEWEST_MEMPROF_RAW);
    pv_read_only_by(ps, dump->version->first_release, dump->version->last_release, place,
                    "version %" PRIu64 " of a raw memory profile", word);
    return true;
}

/* Reads where each part starts. `bounds` ends with the dump's size. */
static bool read_bounds(pv_cur *file, uint64_t bounds[PARTS + 1]) {
    static const char *const names[PARTS + 1] = {"SegmentOffset", "MIBOffset", "StackOffset", "TotalSize"};
    pv_place places[PARTS + 1];
    for (size_t i = 0; i <= PARTS; i++) {
        size_t bound = (i + PARTS) % (PARTS + 1);
        places[bound] = pv_here(file);
        if (!pv_u64(file, names[bound], &bounds[bound])) return false;
    }
    if (bounds[SEGMENTS] != PV_DUMP_HEADER_SIZE)
        return pv_fail(file->ps, PV_R_BAD_OFFSET, places[SEGMENTS],
                       "SegmentOffset is %" PRIu64 ", expected %d; the header is damaged", bounds[SEGMENTS],
                       PV_DUMP_HEADER_SIZE);
    for (size_t i = 1; i <= PARTS; i++)
        if (bounds[i] % 8 || bounds[i] <= bounds[i - 1])
            return pv_fail(file->ps, PV_R_BAD_OFFSET, places[i],
                           "%s is %" PRIu64 ", expected a multiple of 8 above %s, which is %" PRIu64
                           "; the header is damaged",
                           names[i], bounds[i], names[i - 1], bounds[i - 1]);
    return true;
}

/* A part that the file cuts off is read as far as it goes, for `explain` and for salvage. */
static bool read_header(dump_reader *r, pv_cur *file) {
    static const char *const regions[PARTS] = {"the segments", "the blocks", "the stacks"};
    uint64_t bounds[PARTS + 1];
    *r->dump = (pv_dump){.offset = file->offset};
    if (!read_version(file, r->dump) || !read_bounds(file, bounds)) return false;
    r->fields_size = pv_mem_fields_size(PV_MEM_FIELDS_UP_TO(r->dump->version->last_field));
    for (size_t i = 0; i < PARTS; i++) {
        uint64_t size = bounds[i + 1] - bounds[i];
        uint64_t present = pv_min(size, pv_left(file));
        r->parts[i].missing = size - present;
        if (!pv_take(file, present, 1, present == size ? regions[i] : NULL, &r->parts[i].rest)) return false;
    }
    return true;
}

static bool end_part(dump_part *part) {
    pv_cur *rest = &part->rest;
    if (part->missing) return pv_need(rest, pv_add_sat(pv_left(rest), part->missing), 1, "the rest of the dump");
    /* The runtime does not clear its padding. */
    return pv_left(rest) < 8 ? pv_skip(rest, pv_left(rest), "padding") : pv_expect_end(rest);
}

/* ---- Items ---- */

static bool read_segment(pv_cur *c, const pv_dump_version *version, pv_memory_segment *segment) {
    pv_place place = pv_here(c);
    if (!pv_u64(c, "Start", &segment->start) || !pv_u64(c, "End", &segment->end) ||
        !pv_u64(c, "Offset", &segment->offset))
        return false;
    if (segment->start > segment->end)
        return pv_fail(c->ps, PV_R_BAD_FIELD, place,
                       "a segment starts at 0x%" PRIx64 ", after its end at 0x%" PRIx64 "; the file is damaged",
                       segment->start, segment->end);
    uint64_t id_size = 0;
    place = pv_here(c);
    if (version->has_build_ids && !pv_u64(c, "BuildIdSize", &id_size)) return false;
    if (id_size > PV_BUILD_ID_ROOM)
        return pv_fail(c->ps, PV_R_BAD_FIELD, place,
                       "a segment's build ID has %" PRIu64 " bytes, and can have at most %d; the file is damaged",
                       id_size, PV_BUILD_ID_ROOM);
    return pv_bytes(c, id_size, "BuildId", &segment->build_id) && pv_skip(c, PV_BUILD_ID_ROOM - id_size, "padding");
}

static bool read_segments(dump_reader *r) {
    pv_dump *dump = r->dump;
    pv_cur *c = &r->parts[SEGMENTS].rest;
    uint64_t count;
    if (!pv_u64(c, "NumSegments", &count) || !pv_need(c, count, pv_segment_size(dump->version), "the list of segments"))
        return false;
    dump->segments = pv_arena_zeroed(&r->ps->scratch, count, sizeof *dump->segments);
    if (!dump->segments) return false;
    for (; dump->segment_count < count; dump->segment_count++)
        if (!read_segment(c, dump->version, &dump->segments[dump->segment_count])) return false;
    return end_part(&r->parts[SEGMENTS]);
}

/* Passes over an array, whose items only `explain` needs one by one. */
static bool read_array(pv_cur *c, uint64_t count, size_t width, const char *name, const char *item_name) {
    pv_cur items;
    if (!pv_take(c, count, width, name, &items)) return false;
    for (uint64_t item; pv_explaining(c->ps) && !pv_at_end(&items);)
        if (!pv_uint(&items, width, item_name, &item)) return false;
    return true;
}

static bool read_block(dump_reader *r, pv_dump_entry *entry) {
    const pv_dump_version *version = r->dump->version;
    pv_cur *c = &r->parts[BLOCKS].rest;
    pv_cur fields;
    *entry = (pv_dump_entry){0};
    if (!pv_u64(c, "StackId", &entry->id)) return false;
    pv_string bytes = pv_unread(c);
    if (!pv_take(c, 1, r->fields_size, "a block", &fields)) return false;
    uint64_t value;
    for (unsigned field = 1; pv_explaining(r->ps) && field <= version->last_field; field++)
        if (!pv_uint(&fields, pv_mem_field_width(field), pv_memprof_field_name((pv_memprof_field)field), &value))
            return false;
    if (version->histogram_width) {
        /* Its size is the last field but for a pointer. */
        uint64_t size = pv_uint_in(bytes, r->fields_size - 12, 4, false);
        if (!read_array(c, size, version->histogram_width, "a block's histogram", "HistogramEntry")) return false;
    }
    entry->block = pv_str_head(bytes, bytes.size - pv_left(c));
    return true;
}

/* Reads what follows a stack's ID. */
static bool read_addresses(dump_reader *r, pv_dump_entry *entry) {
    pv_cur *c = &r->parts[STACKS].rest;
    uint64_t depth;
    entry->stack_at = c->offset - 8;
    if (!pv_u64(c, "NumPCs", &depth)) return false;
    pv_string bytes = pv_unread(c);
    if (!read_array(c, depth, 8, "a stack", "PC")) return false;
    entry->addresses = pv_str_head(bytes, (size_t)depth * 8);
    if (depth == 0 || pv_uint_in(entry->addresses, entry->addresses.size - 8, 8, false) != 0) return true;
    return pv_fail(r->ps, PV_R_BAD_FIELD, pv_offset_place(c->offset - 8),
                   "stack %" PRIu64 " ends at address 0, where no code is; was the rest of the file never written?",
                   entry->id);
}

static pv_dump_entry *find_entry(const dump_reader *r, uint64_t id) {
    pv_probe probe = pv_map_probe(&r->by_id, pv_hash(r->ps->ctx, id));
    for (uint32_t index; pv_map_next(&r->by_id, &probe, &index);)
        if (r->dump->entries[index].id == id) return &r->dump->entries[index];
    return NULL;
}

static bool make_room(dump_reader *r, uint64_t count) {
    r->dump->entries = pv_arena_alloc(&r->ps->scratch, count, sizeof *r->dump->entries);
    return r->dump->entries && pv_map_reserve(r->ps->ctx, &r->by_id, count);
}

static bool add_entry(dump_reader *r, pv_dump_entry entry, pv_place place) {
    pv_context *ctx = r->ps->ctx;
    if (find_entry(r, entry.id))
        return pv_fail(r->ps, PV_R_BAD_FIELD, place,
                       "stack ID %" PRIu64 " has a second block in one dump; the file is damaged", entry.id);
    r->dump->entries[r->dump->entry_count] = entry;
    return pv_map_add(ctx, &r->by_id, pv_hash(ctx, entry.id), r->dump->entry_count++);
}

/* ---- A sound dump ---- */

static bool read_blocks(dump_reader *r) {
    pv_cur *c = &r->parts[BLOCKS].rest;
    uint64_t count;
    if (!pv_u64(c, "NumMIBs", &count) || !pv_need(c, count, 8 + r->fields_size, "the list of blocks") ||
        !make_room(r, count))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        enum { AHEAD = 8 };
        uint64_t later_id; /* unless there are histograms */
        if (pv_peek(c, AHEAD * (8 + r->fields_size), 8, &later_id))
            pv_map_prefetch(&r->by_id, pv_hash(r->ps->ctx, later_id));
        pv_place place = pv_here(c);
        pv_dump_entry entry;
        if (!read_block(r, &entry) || !add_entry(r, entry, place)) return false;
    }
    return end_part(&r->parts[BLOCKS]);
}

static bool read_stacks(dump_reader *r) {
    pv_cur *c = &r->parts[STACKS].rest;
    pv_place place = pv_here(c);
    uint64_t count;
    if (!pv_u64(c, "NumStacks", &count)) return false;
    if (count != r->dump->entry_count)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place,
                       "the dump has %" PRIu64 " stack%s, expected one for each of its %zu block%s; a count is damaged",
                       count, pv_plural(count), r->dump->entry_count, pv_plural(r->dump->entry_count));
    for (uint64_t i = 0; i < count; i++) {
        uint64_t id;
        place = pv_here(c);
        pv_prefetch_input(c);
        if (!pv_u64(c, "StackId", &id)) return false;
        /* The runtime writes blocks and stacks in one order. */
        pv_dump_entry *entry = r->dump->entries[i].id == id ? &r->dump->entries[i] : find_entry(r, id);
        if (!entry || entry->stack_at)
            return pv_fail(r->ps, PV_R_BAD_FIELD, place,
                           "stack ID %" PRIu64 " has %s; an ID or the depth of the stack before is damaged", id,
                           entry ? "a second stack" : "no block");
        if (!read_addresses(r, entry)) return false;
    }
    return end_part(&r->parts[STACKS]);
}

bool pv_read_dump(pv_cur *file, pv_dump *dump) {
    dump_reader r = {.ps = file->ps, .dump = dump};
    bool ok = read_header(&r, file) && read_segments(&r) && read_blocks(&r) && read_stacks(&r);
    pv_map_free(r.ps->ctx, &r.by_id);
    return ok;
}

/* ---- A damaged dump ----
 *
 * The runtime writes blocks and stacks in one order, so the two parts can be walked in step without their counts. An
 * entry is whole if both have its ID, and both go on with one ID again: then no size in it was damaged. */

static bool ids_agree(const dump_reader *r) {
    uint64_t of_block;
    uint64_t of_stack;
    return pv_peek(&r->parts[BLOCKS].rest, 0, 8, &of_block) && pv_peek(&r->parts[STACKS].rest, 0, 8, &of_stack) &&
           of_block == of_stack;
}

static bool stacks_end_well(const dump_reader *r) {
    const dump_part *stacks = &r->parts[STACKS];
    return pv_left(&stacks->rest) < 8 && (stacks->missing || pv_left(&r->parts[BLOCKS].rest) < 8);
}

static bool salvage_entries(dump_reader *r) {
    pv_cur *blocks = &r->parts[BLOCKS].rest;
    pv_cur *stacks = &r->parts[STACKS].rest;
    uint64_t count;
    uint64_t ignored;
    if (!pv_u64(blocks, "NumMIBs", &count) || !pv_u64(stacks, "NumStacks", &ignored) ||
        !make_room(r, pv_left(blocks) / (8 + r->fields_size)))
        return false;
    pv_place first_loss = PV_NO_PLACE;
    for (bool reads_on = true; reads_on && pv_left(blocks) >= 8;) {
        pv_place place = pv_here(stacks);
        pv_dump_entry entry;
        bool agreed = ids_agree(r);
        reads_on = read_block(r, &entry) && pv_u64(stacks, "StackId", &ignored) && read_addresses(r, &entry);
        bool kept = reads_on && agreed && (ids_agree(r) || stacks_end_well(r)) && add_entry(r, entry, place);
        if (!kept && !pv_survives(r->ps)) return false;
        if (!kept && !first_loss.kind) first_loss = place;
    }
    if (first_loss.kind || !pv_at_end(stacks))
        pv_dropped(r->ps, first_loss.kind ? first_loss : pv_here(stacks),
                   "dropped the stacks that are cut off or damaged, with their blocks; kept %zu of the %" PRIu64
                   " that the dump declares",
                   r->dump->entry_count, count);
    return true;
}

bool pv_salvage_dump(pv_cur bytes, pv_dump *dump) {
    dump_reader r = {.ps = bytes.ps, .dump = dump};
    bool ok = read_header(&r, &bytes) && read_segments(&r) && salvage_entries(&r);
    pv_map_free(r.ps->ctx, &r.by_id);
    return ok;
}
