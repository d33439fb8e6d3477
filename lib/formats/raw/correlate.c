/* Correlation: a program can leave the records and names out of its raw profile, and keep them in its binary or debug
 * info. This file rebuilds those two sections, so that the rest of the reader treats the module like any other.
 * The module's own records, from objects that were built without correlation, stay in front. */
#include "core/out.h"
#include "core/str.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/raw/reader.h"

typedef struct correlator {
    pv_raw_frame *frame;
    pv_parse *ps;
    pv_binary binary;
    uint8_t *records, *names;
    size_t record_count, names_size;
    uint32_t *owners; /* for each counter, 1 + the first record that has it; or 0 */
    uint64_t bitmap_claimed;
    size_t lead; /* the bytes before the first counter */
} correlator;

/* Room for a chunk's two lengths. */
enum { CHUNK_HEADER_SIZE = 11 };

static pv_place module_place(const pv_raw_frame *frame) { return pv_here(&frame->start); }

static bool has_spare_counters(const pv_raw_frame *frame) {
    uint64_t claimed = 0;
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++)
        claimed = pv_add_sat(claimed, pv_raw_peek_field(frame, i, D_NUM_COUNTERS));
    return claimed < frame->header[H_NUM_COUNTERS];
}

/* On Windows the counters' section starts after a marker of one byte. So 7 bytes align the first counter, and the
 * runtime writes one more to round the size up. */
static void allow_for_marker(correlator *c) {
    if (c->binary.counters_address % 8 != 1 || pv_raw_counter_size(c->frame->flags) != 8 ||
        c->binary.counters_size % 8 != 7)
        return;
    c->lead = 7;
    c->binary.counters_size++;
}

static bool check_build(const correlator *c, pv_string id) {
    const pv_binary *binary = &c->binary;
    const uint64_t *sizes = c->frame->sizes;
    if (id.size && binary->build_id.size && !pv_str_equal(id, binary->build_id))
        return pv_fail(c->ps, PV_R_WRONG_BINARY, module_place(c->frame),
                       "the profile comes from build ID %s, but %s has build ID %s; name the binary that was profiled, "
                       "and each of its instrumented libraries",
                       pv_id_in_hex(id).text, binary->source, pv_id_in_hex(binary->build_id).text);
    bool counters_differ = binary->counters_size != sizes[S_COUNTERS];
    if (!counters_differ && binary->bitmap_size == sizes[S_BITMAP]) return true;
    return pv_fail(c->ps, PV_R_WRONG_BINARY, module_place(c->frame),
                   "the profile has %" PRIu64 " bytes of %s, but %s has %" PRIu64 "; is it of another build?",
                   sizes[counters_differ ? S_COUNTERS : S_BITMAP], counters_differ ? "counters" : "bitmaps",
                   binary->source, counters_differ ? binary->counters_size : binary->bitmap_size);
}

static uint64_t field_of(const correlator *c, pv_string record, pv_record_field field) {
    const pv_raw_shape *shape = &c->frame->shape;
    return shape->width[field] ? pv_uint_in(record, shape->offset[field], shape->width[field], c->ps->big_endian) : 0;
}

static uint8_t *record_at(const correlator *c, size_t index) {
    return c->records + (index * c->frame->shape.record_size);
}

static void set_field(const correlator *c, pv_record_field field, uint64_t value) {
    const pv_raw_shape *shape = &c->frame->shape;
    if (shape->width[field])
        pv_store(record_at(c, c->record_count) + shape->offset[field], shape->width[field], value, c->ps->big_endian);
}

/* The runtime for MSVC has the linker merge the bitmaps into the program's data. Their place is known if the records
 * claim a stretch of just their size. */
static void find_merged_bitmaps(correlator *c) {
    size_t record_size = c->frame->shape.record_size;
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    for (pv_string rest = c->binary.records; rest.size >= record_size; rest = pv_str_drop(rest, record_size)) {
        uint64_t address = field_of(c, rest, D_BITMAP_PTR);
        uint64_t size = field_of(c, rest, D_NUM_BITMAP_BYTES);
        if (size == 0) continue;
        start = pv_min(start, address);
        end = pv_max(end, pv_add_sat(address, size));
    }
    if (start >= end || end - start != c->frame->sizes[S_BITMAP]) return;
    c->binary.bitmap_address = start;
    c->binary.bitmap_size = end - start;
}

static bool lies_within(uint64_t offset, uint64_t count, size_t item_size, uint64_t size) {
    return count <= UINT32_MAX && offset % item_size == 0 && offset <= size && count * item_size <= size - offset;
}

static bool holds_counters(const correlator *c, uint64_t offset, uint64_t count) {
    return lies_within(offset - c->lead, count, pv_raw_counter_size(c->frame->flags),
                       c->frame->sizes[S_COUNTERS] - c->lead);
}

/* Marks a range of counters, which the caller has checked, as a record's. read_records.c reports overlaps. Many
 * records can name the same range, so the walk is charged to the work budget. */
static bool claim(const correlator *c, size_t record, uint64_t offset, uint64_t count) {
    uint32_t *owners = c->owners + (offset / pv_raw_counter_size(c->frame->flags));
    for (uint64_t i = 0; i < count; i++)
        if (!owners[i]) owners[i] = (uint32_t)record + 1;
    return pv_spend(c->ps, count, module_place(c->frame));
}

static void add_to_names(correlator *c, pv_string bytes) {
    if (bytes.size) memcpy(c->names + c->names_size, bytes.data, bytes.size);
    c->names_size += bytes.size;
}

static bool keep_own_records(correlator *c) {
    const pv_raw_frame *frame = c->frame;
    pv_string records = pv_unread(&frame->sections[S_DATA]);
    if (records.size) memcpy(c->records, records.data, records.size);
    add_to_names(c, pv_unread(&frame->sections[S_NAMES]));
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++, c->record_count++) {
        uint64_t offset =
            pv_raw_section_offset(frame, i, pv_raw_peek_field(frame, i, D_COUNTER_PTR), H_COUNTERS_DELTA, true);
        uint64_t count = pv_raw_peek_field(frame, i, D_NUM_COUNTERS);
        c->bitmap_claimed += pv_raw_peek_field(frame, i, D_NUM_BITMAP_BYTES);
        if (holds_counters(c, offset, count) && !claim(c, i, offset, count)) return false;
    }
    return true;
}

/* What linkers write for the address of something that they discarded. */
static bool is_discarded(const correlator *c, uint64_t address) {
    return address <= 1 || pv_raw_address(&c->frame->shape, ~address) <= 1;
}

/* Each object that has an inline function describes it, and some linkers point them all at the copy that they kept. */
static bool is_repeated(const correlator *c, uint64_t offset, uint64_t name_hash) {
    uint32_t owner = offset < c->binary.counters_size ? c->owners[offset / pv_raw_counter_size(c->frame->flags)] : 0;
    if (!owner) return false;
    pv_string record = {(const char *)record_at(c, owner - 1), c->frame->shape.record_size};
    return field_of(c, record, D_NAME_REF) == name_hash;
}

static bool fail_outside(const correlator *c, const pv_binary_function *function, const char *items, uint64_t count,
                         uint64_t address) {
    c->ps->function = function->name;
    return pv_fail(c->ps, PV_R_BAD_BINARY, module_place(c->frame),
                   "%s gives the function with name hash 0x%016" PRIx64 " %" PRIu64 " %s at address 0x%" PRIx64
                   ", which their section does not hold; is that file damaged, or of another build?",
                   c->binary.source, function->name_hash, count, items, address);
}

static bool add_record(correlator *c, const pv_binary_function *function) {
    const pv_raw_frame *frame = c->frame;
    uint64_t counters_at = function->counters_address - c->binary.counters_address;
    uint64_t bitmap_at = function->bitmap_address - c->binary.bitmap_address;
    if (is_discarded(c, function->counters_address) || is_repeated(c, counters_at, function->name_hash)) return true;
    if (function->counter_count <= pv_raw_timestamp_slots(frame->flags) ||
        !holds_counters(c, counters_at, function->counter_count))
        return fail_outside(c, function, "counters", function->counter_count, function->counters_address);
    if (function->bitmap_size && !lies_within(bitmap_at, function->bitmap_size, 1, frame->sizes[S_BITMAP]))
        return fail_outside(c, function, "bitmap bytes", function->bitmap_size, function->bitmap_address);

    uint64_t own_address = (uint64_t)c->record_count * frame->shape.record_size;
    memset(record_at(c, c->record_count), 0, frame->shape.record_size);
    set_field(c, D_NAME_REF, function->name_hash);
    set_field(c, D_FUNC_HASH, function->hash);
    set_field(c, D_COUNTER_PTR, counters_at + frame->header[H_COUNTERS_DELTA] - own_address);
    set_field(c, D_NUM_COUNTERS, function->counter_count);
    if (function->bitmap_size) set_field(c, D_BITMAP_PTR, bitmap_at + frame->header[H_BITMAP_DELTA] - own_address);
    set_field(c, D_NUM_BITMAP_BYTES, function->bitmap_size);
    c->bitmap_claimed += function->bitmap_size;
    return claim(c, c->record_count++, counters_at, function->counter_count);
}

/* Adds the records from the binary's own section. They have the module's layout, but absolute pointers, and the
 * runtime writes no value data for them, whatever they declare. */
static bool add_section_records(correlator *c) {
    pv_string records = c->binary.records;
    const pv_raw_shape *shape = &c->frame->shape;
    if (records.size % shape->record_size)
        return pv_fail(
            c->ps, PV_R_BAD_BINARY, module_place(c->frame),
            "%s has %zu bytes of records, which is no multiple of the %d of raw v%d; is it of another build?",
            c->binary.source, records.size, shape->record_size, shape->row->version);
    for (size_t at = 0; at < records.size; at += shape->record_size) {
        pv_string record = pv_str_head(pv_str_drop(records, at), shape->record_size);
        pv_binary_function function = {.name_hash = field_of(c, record, D_NAME_REF),
                                       .hash = field_of(c, record, D_FUNC_HASH),
                                       .counters_address = field_of(c, record, D_COUNTER_PTR),
                                       .counter_count = field_of(c, record, D_NUM_COUNTERS),
                                       .bitmap_address = field_of(c, record, D_BITMAP_PTR),
                                       .bitmap_size = field_of(c, record, D_NUM_BITMAP_BYTES)};
        if (!add_record(c, &function)) return false;
    }
    return true;
}

/* Adds the functions that debug info lists. Their names become one uncompressed chunk of `names_size` bytes. */
static bool add_functions(correlator *c, uint64_t names_size) {
    if (c->binary.function_count == 0) return true;
    for (; names_size >= 0x80; names_size >>= 7) c->names[c->names_size++] = (uint8_t)(names_size | 0x80);
    c->names[c->names_size++] = (uint8_t)names_size;
    c->names[c->names_size++] = 0;
    for (size_t i = 0; i < c->binary.function_count; i++) {
        const pv_binary_function *function = &c->binary.functions[i];
        if (function->reserved[0] || function->reserved[1] || function->reserved[2])
            return pv_fail(c->ps, PV_R_BAD_ARGUMENT, PV_NO_PLACE, "a pv_binary_function sets a member unknown here");
        if (i > 0) add_to_names(c, pv_str("\1"));
        add_to_names(c, function->name);
        if (!add_record(c, function)) return false;
    }
    return true;
}

static bool join_records(correlator *c, pv_instr *instr) {
    pv_raw_frame *frame = c->frame;
    const pv_binary *binary = &c->binary;
    size_t record_size = frame->shape.record_size;
    uint64_t listed_size = binary->function_count ? binary->function_count - 1 : 0;
    for (size_t i = 0; i < binary->function_count; i++) listed_size += binary->functions[i].name.size;
    uint64_t names_size = frame->sizes[S_NAMES] + binary->names.size + CHUNK_HEADER_SIZE + listed_size;
    uint64_t added = (binary->records.size / record_size) + binary->function_count;
    uint64_t borrowed = (added * record_size) + binary->names.size + listed_size;
    pv_count_as_input(c->ps, borrowed);
    instr->borrowed_bytes = pv_add_sat(instr->borrowed_bytes, borrowed);

    pv_arena *scratch = &c->ps->scratch;
    c->records = pv_arena_alloc(scratch, frame->header[H_NUM_DATA] + added, record_size);
    c->names = c->records ? pv_arena_alloc(scratch, names_size, 1) : NULL;
    c->owners = c->names ? pv_arena_zeroed(scratch, frame->header[H_NUM_COUNTERS], sizeof *c->owners) : NULL;
    if (!c->owners || !keep_own_records(c) || !add_section_records(c) || !add_functions(c, listed_size)) return false;
    add_to_names(c, binary->names);

    uint64_t records_at = frame->sections[S_DATA].offset;
    frame->binary = binary->source;
    frame->borrowed_records = c->record_count - (size_t)frame->header[H_NUM_DATA];
    frame->header[H_NUM_DATA] = c->record_count;
    frame->sizes[S_DATA] = c->record_count * record_size;
    frame->sizes[S_NAMES] = frame->header[H_NAMES_SIZE] = c->names_size;
    frame->sections[S_DATA] = pv_cur_open(c->ps, c->records, c->record_count * record_size);
    frame->sections[S_DATA].offset = records_at;
    frame->sections[S_NAMES] = pv_cur_open(c->ps, c->names, c->names_size);
    return true;
}

/* Counters that never ran may be an overridden weak function's, or padding, and nothing is lost with them. */
static void flag_unclaimed(const correlator *c, pv_instr *instr) {
    const pv_raw_frame *frame = c->frame;
    const pv_cur *counters = &frame->sections[S_COUNTERS];
    size_t size = pv_raw_counter_size(frame->flags);
    bool has_padding = size == 1 && (frame->flags & PV_INSTR_TEMPORAL);
    uint64_t lost = 0;
    for (uint64_t i = 0, count; i < frame->header[H_NUM_COUNTERS]; i++) {
        /* Padding is zeros, which for a byte means covered. A function's first byte is aligned. */
        if (c->owners[i] || (has_padding && i % 8)) continue;
        lost += pv_peek(counters, c->lead + (i * size), size, &count) && (size == 1 ? count != 0xff : count != 0);
    }
    if (lost)
        pv_flag(c->ps, PV_R_NEEDS_BINARY, pv_here(counters),
                "%s has no record for %" PRIu64 " counter%s that ran; was some object built without -g or with the "
                "other kind of correlation, or is a .dwo file missing?",
                c->binary.source, lost, pv_plural(lost));
    uint64_t bitmap_lost = c->bitmap_claimed ? 0 : frame->sizes[S_BITMAP];
    if (bitmap_lost)
        pv_flag(c->ps, PV_R_NEEDS_BINARY, pv_here(&frame->sections[S_BITMAP]),
                "%s has no record for %" PRIu64 " byte%s of MC/DC bitmaps; debug info does not describe them, so build "
                "with -profile-correlate=binary",
                c->binary.source, bitmap_lost, pv_plural(bitmap_lost));
    instr->uncorrelated_counters += lost + bitmap_lost;
}

bool pv_raw_correlate(pv_raw_frame *frame, pv_instr *instr) {
    pv_parse *ps = frame->start.ps;
    bool has_records = frame->header[H_NUM_DATA] > 0;
    /* The raw versions with absolute pointers are older than correlation. */
    if (!ps->options.find_binary || pv_explaining(ps) || frame->shape.row->absolute_pointers ||
        pv_left(&frame->sections[S_NAMES]) < frame->sizes[S_NAMES] || !has_spare_counters(frame))
        return true;
    pv_binary_query query = {pv_raw_build_id(frame), frame->sizes[S_COUNTERS]};
    const pv_binary *given = NULL;
    const char *fault = ps->options.find_binary(ps->options.user, &query, &given);
    /* An ordinary module can have spare counters too, and needs no binary. */
    if (fault) return has_records || pv_fail(ps, PV_R_BAD_BINARY, module_place(frame), "%s", fault);
    if (!given) return true;
    correlator c = {.frame = frame, .ps = ps};
    if (!pv_copy_options(&c.binary, sizeof c.binary, given))
        return pv_fail(ps, PV_R_BAD_ARGUMENT, PV_NO_PLACE, "the pv_binary has no size, or a member unknown here");
    if (!c.binary.source) c.binary.source = "the binary";
    allow_for_marker(&c);
    if (c.binary.bitmap_address == 0 && c.binary.bitmap_size == 0) find_merged_bitmaps(&c);
    if (has_records &&
        (!pv_str_equal(query.build_id, c.binary.build_id) || query.counters_size != c.binary.counters_size))
        return true;
    /* With no records to measure them against, these are addresses that differ from run to run. */
    if (!has_records) {
        frame->header[H_COUNTERS_DELTA] = c.lead ? 1 : 0;
        frame->header[H_BITMAP_DELTA] = 0;
    }
    if (!check_build(&c, query.build_id) || !join_records(&c, instr)) return false;
    flag_unclaimed(&c, instr);
    return true;
}
