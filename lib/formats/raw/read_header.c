/* Reads and checks a raw module's header, and cuts the module into its sections. */
#include "core/salvage.h"
#include "core/saturate.h"
#include "core/str.h"
#include "formats/raw/reader.h"
#include "formats/versions/llvm_releases.h"

/* A larger size is reported as a damaged field, and not as a file that was cut off. */
#define IMPOSSIBLE_SIZE (UINT64_C(1) << 40)

bool pv_raw_magic_at(const pv_cur *c, unsigned *pointer_size, bool *big_endian) {
    uint64_t magic;
    if (!pv_peek(c, 0, 8, &magic)) return false;
    bool swapped = magic >> 56 != PV_RAW_MAGIC_64 >> 56;
    if (swapped) magic = __builtin_bswap64(magic);
    *big_endian = swapped != c->ps->big_endian;
    *pointer_size = magic == PV_RAW_MAGIC_64 ? 8 : 4;
    return magic == PV_RAW_MAGIC_64 || magic == PV_RAW_MAGIC_32;
}

size_t pv_raw_distance_to_next(const pv_cur *module) {
    pv_string bytes = pv_unread(module);
    size_t distance = pv_str_find(pv_str_drop(bytes, 1), pv_str_head(bytes, 8));
    return distance == SIZE_MAX ? bytes.size : distance + 1;
}

pv_string pv_raw_build_id(const pv_raw_frame *frame) {
    const pv_cur *ids = &frame->sections[S_BINARY_IDS];
    uint64_t size;
    return pv_peek(ids, 0, 8, &size) && size <= pv_left(ids) - 8
               ? pv_str_head(pv_str_drop(pv_unread(ids), 8), (size_t)size)
               : PV_NO_NAME;
}

static bool fail_cut(const pv_raw_frame *frame, const char *part, uint64_t end, bool exact) {
    pv_parse *ps = frame->start.ps;
    return pv_fail(ps, PV_R_TRUNCATED, pv_offset_place(ps->file_size),
                   "cut off in %s: %" PRIu64 " of %s%" PRIu64 " bytes; was the process killed?", part, ps->file_size,
                   exact ? "" : "at least ", end);
}

static pv_place header_place(const pv_raw_frame *frame, pv_header_field field) {
    uint64_t offset = frame->start.offset + 16;
    for (const uint8_t *listed = frame->shape.row->header; *listed != field; listed++) offset += 8;
    return pv_offset_place(offset);
}

static const char *cause_of_version(uint32_t version) {
    enum { FORESEEABLE = 100 };
    if (version == 0 || version >= FORESEEABLE) return "the header is damaged";
    return version > PV_NEWEST_RAW ? "is the compiler newer than profvet?" : "is the compiler older than LLVM 4?";
}

static bool read_version(pv_cur *file, pv_raw_frame *frame) {
    pv_parse *ps = file->ps;
    unsigned pointer_size = 0;
    uint64_t magic;
    uint32_t version;
    if (!pv_raw_magic_at(file, &pointer_size, &ps->big_endian) || !pv_has(file, 2, 8))
        return fail_cut(frame, "the header", file->offset + 16, false);
    if (!pv_u64(file, "Magic", &magic)) return false;
    PV_MEANS(ps, "raw profile, %u-bit, %s-endian", 8 * pointer_size, ps->big_endian ? "big" : "little");
    pv_place place = pv_here(file);
    if (!pv_read_version_word(file, &version, &frame->flags)) return false;
    const pv_raw_version *row = pv_raw_version_row(version);
    if (!row)
        return pv_fail(ps, PV_R_UNKNOWN_VERSION, place, "raw version %" PRIu32 ", expected %d to %d; %s", version,
                       PV_OLDEST_RAW, PV_NEWEST_RAW, cause_of_version(version));
    frame->shape = pv_raw_shape_of(row, pointer_size);
    pv_release_range readers = pv_releases_of_raw(version);
    pv_read_only_by(ps, readers.first, readers.last, place, "raw version %" PRIu32, version);
    return pv_check_flags(ps, frame->flags, place);
}

/* A 32-bit runtime widens these fields from pointers. LLVM subtracts all 64 bits, so it misreads a file in which the
 * upper ones are set. */
static void check_narrow_deltas(const pv_raw_frame *frame) {
    static const pv_header_field pairs[][2] = {
        {H_COUNTERS_DELTA, H_NUM_DATA}, {H_BITMAP_DELTA, H_NUM_BITMAP_BYTES}, {H_UNIFORM_DELTA, H_NUM_UNIFORM}};
    for (size_t i = 0; frame->shape.pointer_size == 4 && i < PV_COUNT_OF(pairs); i++)
        if (frame->header[pairs[i][0]] > UINT32_MAX && frame->header[pairs[i][1]])
            pv_read_only_by(frame->start.ps, PV_NO_RELEASE, PV_NO_RELEASE, header_place(frame, pairs[i][0]),
                            "a %s of more than 32 bits in a 32-bit file", pv_header_field_names[pairs[i][0]]);
}

/* Old Xcode and some small runtimes declare fewer kinds. As in LLVM, the version alone gives the record's layout. */
static bool knows_value_kinds(const pv_raw_frame *frame) {
    return frame->header[H_VALUE_KIND_LAST] < frame->shape.row->value_kinds;
}

static bool read_header(pv_cur *file, pv_raw_frame *frame) {
    const pv_raw_version *row = frame->shape.row;
    uint64_t end = header_place(frame, H_NONE).position;
    for (const uint8_t *field = row->header; *field; field++) {
        if (!pv_has(file, 1, 8)) return fail_cut(frame, "the header", end, false);
        if (!pv_u64(file, pv_header_field_names[*field], &frame->header[*field])) return false;
        if (pv_header_field_meanings[*field]) PV_MEANS(file->ps, "%s", pv_header_field_meanings[*field]);
    }
    check_narrow_deltas(frame);
    if (!knows_value_kinds(frame))
        return pv_fail(file->ps, PV_R_BAD_FIELD, header_place(frame, H_VALUE_KIND_LAST),
                       "ValueKindLast is %" PRIu64 ", expected at most %d in raw v%d", frame->header[H_VALUE_KIND_LAST],
                       row->value_kinds - 1, row->version);
    return true;
}

static size_t item_size(const pv_raw_frame *frame, pv_raw_section section) {
    switch (section) {
    case S_DATA: return frame->shape.record_size;
    case S_COUNTERS: return pv_raw_counter_size(frame->flags);
    case S_UNIFORM: return 8;
    case S_VTABLES: return frame->shape.vtable_size;
    default: return 1;
    }
}

static uint64_t section_size(const pv_raw_frame *frame, pv_raw_section section) {
    return pv_mul_sat(frame->header[pv_section_rows[section].count], item_size(frame, section));
}

static uint64_t padding_after(const pv_raw_frame *frame, pv_raw_section section) {
    const pv_section_row *row = &pv_section_rows[section];
    return row->padded_to_8 ? pv_pad8(section_size(frame, section)) : frame->header[row->padding];
}

/* The sizes are bounded first, so that their sum cannot wrap. */
static bool measure_sections(const pv_raw_frame *frame, uint64_t *total) {
    pv_parse *ps = frame->start.ps;
    *total = 0;
    for (pv_raw_section section = 0; section < S_SECTIONS; section++) {
        const pv_section_row *row = &pv_section_rows[section];
        uint64_t size = section_size(frame, section);
        uint64_t padding = padding_after(frame, section);
        pv_header_field field = size > padding ? row->count : row->padding;
        if (pv_max(size, padding) > pv_max(IMPOSSIBLE_SIZE, ps->file_size))
            return pv_fail(ps, PV_R_BAD_FIELD, header_place(frame, field),
                           "%s is %" PRIu64 ", which puts %s far past the end of a file of %" PRIu64
                           " bytes; the header is damaged",
                           pv_header_field_names[field], frame->header[field], row->name, ps->file_size);
        *total += size + padding;
    }
    return true;
}

/* Value data has no stated size, so the whole size is known only if the records are there and declare none. */
static bool lacks_value_data(const pv_raw_frame *frame, pv_raw_section cut_section) {
    if (cut_section <= S_DATA) return false;
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++)
        for (pv_record_field field = D_CALL_SITES; field <= D_VTABLE_SITES; field++)
            if (pv_raw_peek_field(frame, i, field)) return false;
    return true;
}

/* Too much declared padding also looks like a cut, and would shift the counters. Real padding is zeros. */
static bool counters_are_in_place(const pv_raw_frame *frame) {
    const pv_cur *records = &frame->sections[S_DATA];
    uint64_t end = records->offset + pv_left(records);
    pv_cur gap;
    return (pv_ahead(&frame->start, end - frame->start.offset, &gap) &&
            pv_skip_zeros(&gap, "padding") >= frame->header[H_PAD_BEFORE_COUNTERS]) ||
           pv_fail(records->ps, PV_R_BAD_FIELD, pv_offset_place(end), "the padding before the counters is not zeros");
}

/* Apple's continuous mode starts the counters and the names on a page each, and fills the names' last page with zeros
 * in place of value data. Its pages of 16 KiB are multiples of the smallest. */
static bool is_padded_to_pages(const pv_raw_frame *frame, const pv_cur *after) {
    enum { SMALLEST_PAGE = 4096 };
    uint64_t next_word;
    return (frame->sections[S_COUNTERS].offset - frame->start.offset) % SMALLEST_PAGE == 0 &&
           (frame->sections[S_NAMES].offset - frame->start.offset) % SMALLEST_PAGE == 0 &&
           pv_peek(after, 0, 8, &next_word) && next_word == 0;
}

bool pv_raw_peek_version(const pv_cur *file, pv_raw_frame *frame) {
    unsigned pointer_size;
    uint64_t word;
    if (!pv_raw_magic_at(file, &pointer_size, &file->ps->big_endian) || !pv_peek(file, 8, 8, &word)) return false;
    const pv_raw_version *row = pv_raw_version_row((uint32_t)word);
    if (!row) return false;
    *frame = (pv_raw_frame){.start = *file, .shape = pv_raw_shape_of(row, pointer_size), .flags = word >> 32 << 32};
    return true;
}

bool pv_raw_peek_sections(pv_raw_frame *frame, pv_cur *after) {
    memset(frame->header, 0, sizeof frame->header);
    uint64_t at = 16;
    for (const uint8_t *field = frame->shape.row->header; *field; field++, at += 8)
        if (!pv_peek(&frame->start, at, 8, &frame->header[*field])) return false;
    if (!knows_value_kinds(frame) || !pv_ahead(&frame->start, at, after)) return false;
    for (pv_raw_section section = 0; section < S_SECTIONS; section++) {
        uint64_t bytes = frame->sizes[section] = section_size(frame, section);
        if (!pv_has(after, bytes, 1) ||
            !pv_take(after, bytes, 1, pv_section_rows[section].name, &frame->sections[section]) ||
            !pv_ahead(after, padding_after(frame, section), after))
            return false;
    }
    return true;
}

bool pv_raw_read_header_as(pv_cur *file, const pv_raw_version *row) {
    pv_raw_frame frame = {.start = *file};
    if (!read_version(file, &frame)) return false;
    frame.shape = pv_raw_shape_of(row, frame.shape.pointer_size);
    return read_header(file, &frame);
}

bool pv_raw_read_frame(pv_cur *file, pv_raw_frame *frame) {
    *frame = (pv_raw_frame){.start = *file};
    uint64_t size;
    if (!read_version(file, frame) || !read_header(file, frame) || !measure_sections(frame, &size)) return false;
    uint64_t end = file->offset + size;
    pv_raw_section cut_section = S_SECTIONS;
    for (pv_raw_section section = 0; section < S_SECTIONS; section++) {
        const char *name = pv_section_rows[section].name;
        uint64_t bytes = frame->sizes[section] = section_size(frame, section);
        uint64_t padding = padding_after(frame, section);
        if (!pv_has(file, bytes + padding, 1)) {
            if (!frame->cut) cut_section = section;
            frame->cut = true;
            bytes = pv_min(bytes, pv_left(file));
            padding = pv_left(file) - bytes;
        }
        if (!pv_take(file, bytes, 1, name, &frame->sections[section]) || !pv_skip(file, padding, "padding"))
            return false;
    }
    frame->omits_values = is_padded_to_pages(frame, file);
    if (frame->omits_values && file->ps->options.info) file->ps->options.info->continuous = true;
    if (!frame->cut) return true;
    if (pv_salvaging(file->ps) && cut_section > S_DATA) return counters_are_in_place(frame);
    if (pv_explaining(file->ps)) pv_raw_explain_cut_module(frame);
    return fail_cut(frame, pv_section_rows[cut_section].name, end, lacks_value_data(frame, cut_section));
}
