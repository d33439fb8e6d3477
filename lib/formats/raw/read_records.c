/* Reads and checks a raw module's records and names, which are the same in every run of a binary. */
#include "core/salvage.h"
#include "core/str.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/raw/reader.h"

typedef struct layout_reader {
    const pv_raw_frame *frame;
    pv_parse *ps;
    pv_names *names;
    uint32_t latest_name;
    bool *name_is_taken; /* by a record */
    bool names_repeat;
    bool relative;
    uint8_t shifts[D_FIELDS];
    uint64_t masks[D_FIELDS];
} layout_reader;

bool pv_raw_read_fields(pv_cur *data, const pv_raw_shape *shape, uint64_t fields[D_FIELDS]) {
    uint64_t start = data->offset;
    for (const uint8_t *field = shape->row->record; *field; field++) {
        uint64_t padding = start + shape->offset[*field] - data->offset;
        if (padding && !pv_skip(data, padding, "padding")) return false;
        if (!pv_uint(data, shape->width[*field], pv_record_field_names[*field], &fields[*field])) return false;
        if (pv_record_field_meanings[*field]) PV_MEANS(data->ps, "%s", pv_record_field_meanings[*field]);
    }
    uint64_t padding = start + shape->record_size - data->offset;
    return !padding || pv_skip(data, padding, "padding");
}

/* No field spans two words. One that the version lacks has an empty mask. */
static void place_fields(layout_reader *reader) {
    const pv_raw_shape *shape = &reader->frame->shape;
    for (int field = D_NAME_REF; field < D_FIELDS; field++) {
        unsigned width = shape->width[field];
        unsigned byte = shape->offset[field] % 8U;
        if (width == 0) continue;
        reader->shifts[field] = (uint8_t)(8 * (reader->ps->big_endian ? 8 - byte - width : byte));
        reader->masks[field] = UINT64_MAX >> (64 - (8 * width));
    }
}

/* As pv_raw_read_fields, but a word at a time unless each field is to be explained. */
static bool read_fields(const layout_reader *reader, pv_cur *data, uint64_t fields[D_FIELDS]) {
    const pv_raw_shape *shape = &reader->frame->shape;
    if (pv_explaining(data->ps)) return pv_raw_read_fields(data, shape, fields);
    pv_cur record;
    if (!pv_take(data, 1, shape->record_size, "a record", &record)) return false;
#pragma GCC unroll 16
    for (int field = D_NAME_REF; field < D_FIELDS; field++) {
        uint64_t word;
        if (!pv_peek(&record, shape->offset[field] & ~7U, 8, &word)) return false;
        fields[field] = (word >> reader->shifts[field]) & reader->masks[field];
    }
    return true;
}

/* A record from another compiler has a believable number of counters where that compiler's version puts it. */
static const pv_raw_version *foreign_version(const pv_raw_frame *frame, size_t index) {
    uint64_t start = pv_raw_record_place(frame, index, D_NAME_REF).position - frame->start.offset;
    for (uint32_t version = PV_NEWEST_RAW; version >= PV_OLDEST_RAW; version--) {
        pv_raw_shape other = pv_raw_shape_of(pv_raw_version_row(version), frame->shape.pointer_size);
        uint64_t at = start + other.offset[D_NUM_COUNTERS];
        uint64_t count;
        bool inside = frame->start.offset + at < frame->sections[S_COUNTERS].offset;
        if (other.offset[D_NUM_COUNTERS] != frame->shape.offset[D_NUM_COUNTERS] && inside &&
            pv_peek(&frame->start, at, 4, &count) && count >= 1 && count <= frame->header[H_NUM_COUNTERS])
            return other.row;
    }
    return NULL;
}

static bool check_counter_count(const layout_reader *reader, size_t index, uint64_t count) {
    const pv_raw_frame *frame = reader->frame;
    if (count > pv_raw_timestamp_slots(frame->flags) && count <= frame->header[H_NUM_COUNTERS]) return true;
    const pv_raw_version *foreign = foreign_version(frame, index);
    pv_place record = pv_raw_record_place(frame, index, D_NAME_REF);
    if (foreign)
        return pv_fail(reader->ps, PV_R_MIXED_OBJECTS, record,
                       "the record at byte %" PRIu64 " has %" PRIu64 " counters as raw v%d, but fits the layout of raw "
                       "v%d; were objects from two compiler versions linked into one binary?",
                       record.position, count, frame->shape.row->version, foreign->version);
    return pv_fail(reader->ps, PV_R_RAW_COUNTER_RANGE, pv_raw_record_place(frame, index, D_NUM_COUNTERS),
                   "the function has %" PRIu64 " counters, expected %" PRIu32 " to the %" PRIu64
                   " that the section holds; the record is damaged",
                   count, pv_raw_timestamp_slots(frame->flags) + 1, frame->header[H_NUM_COUNTERS]);
}

/* One of the three arrays that a record points to. */
typedef struct array_row {
    pv_raw_section section;
    pv_record_field pointer;
    pv_header_field delta;
    pv_rule rule;
    const char *items;
} array_row;

static const array_row counters_row = {S_COUNTERS, D_COUNTER_PTR, H_COUNTERS_DELTA, PV_R_RAW_COUNTER_RANGE, "counters"};
static const array_row bitmap_row = {S_BITMAP, D_BITMAP_PTR, H_BITMAP_DELTA, PV_R_RAW_BITMAP_RANGE, "bitmap bytes"};
static const array_row uniform_row = {S_UNIFORM, D_UNIFORM_PTR, H_UNIFORM_DELTA, PV_R_RAW_COUNTER_RANGE,
                                      "uniform counters"};

static inline bool locate(const layout_reader *reader, size_t index, const uint64_t *fields, const array_row *array,
                          uint64_t count, size_t size, uint64_t *offset) {
    const pv_raw_frame *frame = reader->frame;
    uint64_t section = frame->sizes[array->section];
    *offset = pv_raw_section_offset(frame, index, fields[array->pointer], array->delta, reader->relative);
    /* On Windows a section starts just after a one-byte marker, so the address is aligned and the offset is not. */
    bool aligned = !(*offset & (size - 1)) || !((*offset + frame->header[array->delta]) & (size - 1));
    if (*offset <= section && count * size <= section - *offset && aligned) return true;
    int64_t signed_offset = frame->shape.pointer_size == 8 ? (int64_t)*offset : (int32_t)*offset;
    return pv_fail(reader->ps, array->rule, pv_raw_record_place(frame, index, array->pointer),
                   "the function uses %" PRIu64 " %s from byte %" PRId64 " of a section of %" PRIu64
                   " bytes%s; its pointer or count is damaged",
                   count, array->items, signed_offset, section, aligned ? "" : ", between two of them");
}

/* Records can share an array, and sites can lack their data, so a small file can declare any number of items. They are
 * charged to the work budget. */
static bool pay_for_items(const layout_reader *reader, size_t index, const pv_raw_record *record) {
    enum { COST_OF_AN_ITEM = 128 };
    uint64_t items = ((uint64_t)record->counter_count * (record->has_uniform ? 2 : 1)) + record->bitmap_size;
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) items += record->site_count[kind];
    return pv_spend(reader->ps, items * COST_OF_AN_ITEM, pv_raw_record_place(reader->frame, index, D_NAME_REF));
}

static bool read_record(layout_reader *reader, pv_cur *data, size_t index, uint64_t fields[D_FIELDS],
                        pv_raw_record *record) {
    const pv_raw_frame *frame = reader->frame;
    uint64_t name_hash = pv_raw_peek_field(frame, index, D_NAME_REF);
    reader->latest_name = pv_names_find_after(reader->names, reader->latest_name, name_hash);
    pv_string name =
        reader->latest_name == PV_NO_ID ? PV_NO_NAME : pv_name_at(reader->names, reader->latest_name)->text;
    reader->ps->function = name;
    if (!read_fields(reader, data, fields)) return false;
    if (frame->omits_values) fields[D_CALL_SITES] = fields[D_MEMOP_SITES] = fields[D_VTABLE_SITES] = 0;
    if (!name.data && pv_raw_is_borrowed(frame, index))
        return pv_fail(reader->ps, PV_R_BAD_BINARY, pv_here(&frame->start),
                       "%s has a record with name hash 0x%016" PRIx64 ", but no such name; that file is damaged",
                       frame->binary, name_hash);
    if (!name.data)
        return pv_fail(reader->ps, PV_R_MISSING_NAME, pv_raw_record_place(frame, index, D_NAME_REF),
                       "record %zu has name hash 0x%016" PRIx64 ", which none of the %zu names has; the record or the "
                       "names are damaged",
                       index, name_hash, reader->names->all.count);
    reader->names_repeat |= reader->name_is_taken[reader->latest_name];
    reader->name_is_taken[reader->latest_name] = true;
    *record = (pv_raw_record){
        .name = {name_hash, name},
        .hash = fields[D_FUNC_HASH],
        .counter_count = (uint32_t)fields[D_NUM_COUNTERS],
        .bitmap_size = (uint32_t)fields[D_NUM_BITMAP_BYTES],
        .site_count = {(uint16_t)fields[D_CALL_SITES], (uint16_t)fields[D_MEMOP_SITES],
                       (uint16_t)fields[D_VTABLE_SITES]},
        .wave_size = (uint16_t)fields[D_WAVE_SIZE],
        .has_uniform = fields[D_UNIFORM_PTR] != 0 && frame->header[H_NUM_UNIFORM] != 0,
    };
    return check_counter_count(reader, index, record->counter_count) &&
           locate(reader, index, fields, &counters_row, record->counter_count, pv_raw_counter_size(frame->flags),
                  &record->counters_at) &&
           (!record->bitmap_size ||
            locate(reader, index, fields, &bitmap_row, record->bitmap_size, 1, &record->bitmap_at)) &&
           (!record->has_uniform ||
            locate(reader, index, fields, &uniform_row, record->counter_count, 8, &record->uniform_at)) &&
           pay_for_items(reader, index, record);
}

static bool pass_damaged_record(const layout_reader *reader, size_t index, pv_raw_record *record) {
    pv_parse *ps = reader->ps;
    if (!pv_survives(ps)) return false;
    *record = (pv_raw_record){.unreadable = true};
    pv_place place = pv_raw_record_place(reader->frame, index, D_NAME_REF);
    if (ps->function.data) pv_dropped(ps, place, "dropped: its record is damaged (%s)", pv_last_fault(ps));
    else
        pv_dropped(ps, place, "dropped record %zu, with name hash 0x%016" PRIx64 ": %s", index,
                   pv_raw_peek_field(reader->frame, index, D_NAME_REF),
                   reader->frame->cut ? "its name is cut off" : "no name has that hash");
    return true;
}

static bool read_records(layout_reader *reader, pv_arena *arena, pv_raw_layout *layout) {
    pv_cur data = reader->frame->sections[S_DATA];
    size_t count = (size_t)reader->frame->header[H_NUM_DATA];
    layout->records = pv_arena_alloc(arena, count, sizeof *layout->records);
    reader->name_is_taken = pv_arena_zeroed(&reader->ps->scratch, reader->names->all.count, sizeof(bool));
    if (!layout->records || !reader->name_is_taken || !pv_raw_choose_dialect(reader->frame, &reader->relative))
        return false;
    uint64_t fields[D_FIELDS] = {0};
    place_fields(reader);
    layout->relative = reader->relative;
    for (; layout->count < count; layout->count++) {
        pv_raw_record *record = &layout->records[layout->count];
        if (!read_record(reader, &data, layout->count, fields, record) &&
            !pass_damaged_record(reader, layout->count, record))
            return false;
        /* Uses the fields and not the record: one wide load of what was just stored in halves would stall the
         * processor. */
        if (!record->unreadable && (fields[D_CALL_SITES] | fields[D_MEMOP_SITES] | fields[D_VTABLE_SITES]))
            record->site_record = (uint32_t)layout->site_record_count++;
        layout->has_main |= pv_str_equal(record->name.text, PV_LITERAL("main"));
    }
    layout->names_are_sound = !reader->names_repeat && !reader->names->has_control;
    reader->ps->function = PV_NO_NAME;
    return true;
}

/* The names come from the binary, so their faults have no place in the profile. */
static bool read_borrowed_names(const pv_raw_frame *frame, pv_names *names) {
    pv_parse *ps = frame->start.ps;
    pv_hush hush = pv_hush_begin(ps->ctx);
    bool ok = pv_read_name_chunks(frame->sections[S_NAMES], names);
    pv_hush_end(ps->ctx, &hush);
    if (ok) return true;
    pv_place place = pv_here(&frame->start);
    switch (ps->ctx->status) {
    case PV_NO_MEMORY: return pv_fail(ps, PV_R_OUT_OF_MEMORY, place, "no memory for the names in %s", frame->binary);
    case PV_OVER_LIMIT:
        return pv_fail(ps, PV_R_LIMIT, place, "the names in %s pass a limit on inflation, work or memory",
                       frame->binary);
    default: return pv_fail(ps, PV_R_BAD_BINARY, place, "the function names in %s are damaged", frame->binary);
    }
}

/* If the names were overwritten, and not just cut off, the counters before them may have been overwritten too. */
static bool read_names(const pv_raw_frame *frame, pv_names *names) {
    if (frame->binary) return read_borrowed_names(frame, names);
    bool ok = pv_read_name_chunks(frame->sections[S_NAMES], names);
    if (!ok && pv_explaining(frame->start.ps)) pv_raw_explain_unread(frame);
    if (pv_left(&frame->sections[S_NAMES]) == frame->sizes[S_NAMES]) return ok;
    return pv_survives(frame->start.ps) && pv_raw_borrow_names(frame, names);
}

static bool list_site_records(pv_raw_layout *layout, pv_arena *arena) {
    layout->site_records = pv_arena_alloc(arena, layout->site_record_count, sizeof *layout->site_records);
    for (size_t i = 0; layout->site_records && i < layout->count; i++) {
        const pv_raw_record *record = &layout->records[i];
        if (!pv_raw_has_sites(record)) continue;
        pv_site_record *listed = &layout->site_records[record->site_record];
        listed->name = record->name.text;
        listed->record = (uint32_t)i;
        memcpy(listed->site_count, record->site_count, sizeof listed->site_count);
    }
    return layout->site_records != NULL;
}

bool pv_raw_read_layout(const pv_raw_frame *frame, pv_instr *instr, pv_arena *arena, pv_raw_layout *layout,
                        bool *self_contained) {
    pv_parse *ps = frame->start.ps;
    pv_names names = pv_names_new(ps->ctx);
    layout_reader reader = {.frame = frame, .ps = ps, .names = &names, .latest_name = PV_NO_ID};
    *layout = (pv_raw_layout){0};
    bool ok = pv_names_reserve(&names, frame->header[H_NUM_DATA]) && read_names(frame, &names) &&
              read_records(&reader, arena, layout) && pv_raw_check_overlap(frame, layout) &&
              (layout->site_record_count == 0 ||
               (list_site_records(layout, arena) && (frame->cut || pv_raw_read_addresses(frame, layout, arena))));
    *self_contained = pv_arena_size(&names.text) == 0;
    instr->names.uses_cache |= names.uses_cache;
    pv_arena_absorb(&instr->names.text, &names.text);
    pv_names_free(&names);
    return ok;
}
