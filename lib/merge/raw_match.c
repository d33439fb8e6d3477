/* Whether two modules are runs of one binary. */
#include "core/str.h"
#include "merge/raw.h"

#include <stdio.h>

uint64_t pv_raw_array_at(const pv_raw_run *run, size_t index, pv_record_field pointer) {
    const pv_raw_frame *frame = &run->frame;
    uint64_t address = pv_raw_peek_field(frame, index, pointer);
    if (pointer == D_COUNTER_PTR) return pv_raw_section_offset(frame, index, address, H_COUNTERS_DELTA, run->relative);
    bool is_bitmap = pointer == D_BITMAP_PTR;
    if (is_bitmap ? !pv_raw_peek_field(frame, index, D_NUM_BITMAP_BYTES) : !address || !frame->header[H_NUM_UNIFORM])
        return 0;
    return pv_raw_section_offset(frame, index, address, is_bitmap ? H_BITMAP_DELTA : H_UNIFORM_DELTA, run->relative);
}

bool pv_raw_peek_sites(const pv_raw_frame *frame, size_t index, uint16_t count[PV_VALUE_KINDS]) {
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        count[kind] =
            frame->omits_values ? 0 : (uint16_t)pv_raw_peek_field(frame, index, (pv_record_field)(D_CALL_SITES + kind));
    return count[PV_CALL_TARGET] || count[PV_MEMOP_SIZE] || count[PV_VTABLE];
}

static bool texts_differ(pv_raw_difference *difference, const char *what, const char *expected, const char *found) {
    if (strcmp(expected, found) == 0) return false;
    snprintf(difference->what, sizeof difference->what, "%s", what);
    snprintf(difference->expected, sizeof difference->expected, "%s", expected);
    snprintf(difference->found, sizeof difference->found, "%s", found);
    return true;
}

/* Hashes and flags are written in hexadecimal. */
static bool numbers_differ(pv_raw_difference *difference, const char *what, uint64_t expected, uint64_t found) {
    if (expected == found) return false;
    const uint64_t numbers[] = {expected, found};
    char texts[2][24];
    for (size_t i = 0; i < 2; i++) {
        if (pv_max(expected, found) > UINT32_MAX) snprintf(texts[i], sizeof texts[i], "0x%016" PRIx64, numbers[i]);
        else snprintf(texts[i], sizeof texts[i], "%" PRIu64, numbers[i]);
    }
    return texts_differ(difference, what, texts[0], texts[1]);
}

static const char *order_of(const pv_raw_frame *frame) {
    return frame->start.ps->big_endian ? "big-endian" : "little-endian";
}

static const char *values_of(const pv_raw_frame *frame) {
    return frame->omits_values ? "left out by Apple's continuous mode" : "as the records declare";
}

static bool formats_differ(const pv_raw_frame *first, const pv_raw_frame *later, pv_raw_difference *difference) {
    difference->place = pv_here(&later->start);
    if (numbers_differ(difference, "the pointer size", first->shape.pointer_size, later->shape.pointer_size) ||
        texts_differ(difference, "the byte order", order_of(first), order_of(later)))
        return true;
    difference->place.position += 8;
    return numbers_differ(difference, "the raw version", first->shape.row->version, later->shape.row->version) ||
           texts_differ(difference, "the kind", pv_instr_kind(first->flags), pv_instr_kind(later->flags)) ||
           numbers_differ(difference, "the set of flags", first->flags, later->flags) ||
           texts_differ(difference, "the value data", values_of(first), values_of(later));
}

static bool headers_differ(const pv_raw_frame *first, const pv_raw_frame *later, pv_raw_difference *difference) {
    difference->place = pv_offset_place(later->start.offset + 16);
    for (const uint8_t *field = first->shape.row->header; *field; field++, difference->place.position += 8) {
        bool is_address = *field == H_COUNTERS_DELTA || *field == H_BITMAP_DELTA || *field == H_UNIFORM_DELTA ||
                          *field == H_NAMES_DELTA;
        if (!is_address &&
            numbers_differ(difference, pv_header_field_names[*field], first->header[*field], later->header[*field]))
            return true;
    }
    return false;
}

static void spell_first_id(pv_cur ids, char *text, size_t size) {
    uint64_t length;
    uint64_t byte;
    snprintf(text, size, "absent");
    if (!pv_peek(&ids, 0, 8, &length)) return;
    for (size_t i = 0; i < length && (2 * i) + 2 < size && pv_peek(&ids, 8 + i, 1, &byte); i++)
        snprintf(text + (2 * i), 3, "%02x", (uint8_t)byte);
}

static bool build_ids_differ(const pv_raw_frame *first, const pv_raw_frame *later, pv_raw_difference *difference) {
    char texts[2][sizeof difference->found];
    spell_first_id(first->sections[S_BINARY_IDS], texts[0], sizeof texts[0]);
    spell_first_id(later->sections[S_BINARY_IDS], texts[1], sizeof texts[1]);
    difference->place = pv_here(&later->sections[S_BINARY_IDS]);
    return texts_differ(difference, "the build ID", texts[0], texts[1]);
}

/* The headers agree, so the sections have one size. */
static bool bytes_differ(const pv_raw_frame *first, const pv_raw_frame *later, pv_raw_section section,
                         pv_raw_difference *difference) {
    pv_string expected = pv_unread(&first->sections[section]);
    pv_string found = pv_unread(&later->sections[section]);
    difference->bytes_compared += found.size;
    if (pv_str_starts(found, expected)) return false;
    size_t at = 0;
    while (pv_str_at(expected, at) == pv_str_at(found, at)) at++;
    char what[sizeof difference->what];
    snprintf(what, sizeof what, "byte %zu of %s", at, pv_section_rows[section].name);
    difference->place = pv_offset_place(later->sections[section].offset + at);
    return numbers_differ(difference, what, (uint8_t)pv_str_at(expected, at), (uint8_t)pv_str_at(found, at));
}

static bool is_array_pointer(pv_record_field field) {
    return field == D_COUNTER_PTR || field == D_UNIFORM_PTR || field == D_BITMAP_PTR;
}

/* What a field says in every run: a pointer's place in its section, and nothing for other addresses. */
static uint64_t lasting_value(const pv_raw_run *run, size_t index, pv_record_field field) {
    if (field == D_FUNCTION_PTR || field == D_VALUES) return 0;
    return is_array_pointer(field) ? pv_raw_array_at(run, index, field) : pv_raw_peek_field(&run->frame, index, field);
}

/* If so, equal pointers mean equal places. */
static bool deltas_agree(const pv_raw_run *first, const pv_raw_run *later) {
    const uint64_t *a = first->frame.header;
    const uint64_t *b = later->frame.header;
    return first->relative == later->relative && a[H_COUNTERS_DELTA] == b[H_COUNTERS_DELTA] &&
           (!a[H_NUM_BITMAP_BYTES] || a[H_BITMAP_DELTA] == b[H_BITMAP_DELTA]) &&
           (!a[H_NUM_UNIFORM] || a[H_UNIFORM_DELTA] == b[H_UNIFORM_DELTA]);
}

/* But for the two addresses, which lie together. */
static bool same_record_bytes(const pv_raw_frame *first, const pv_raw_frame *later, size_t index) {
    const pv_raw_shape *shape = &first->shape;
    size_t start = index * shape->record_size;
    pv_string a = pv_str_head(pv_str_drop(pv_unread(&first->sections[S_DATA]), start), shape->record_size);
    pv_string b = pv_str_head(pv_str_drop(pv_unread(&later->sections[S_DATA]), start), shape->record_size);
    size_t after = (size_t)shape->offset[D_VALUES] + shape->width[D_VALUES];
    return pv_str_starts(a, pv_str_head(b, shape->offset[D_FUNCTION_PTR])) &&
           pv_str_equal(pv_str_drop(a, after), pv_str_drop(b, after));
}

static bool records_differ(const pv_raw_run *first, const pv_raw_run *later, pv_raw_difference *difference) {
    const pv_raw_frame *frame = &later->frame;
    bool bytes_suffice = deltas_agree(first, later);
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++) {
        difference->bytes_compared += frame->shape.record_size;
        if (bytes_suffice && same_record_bytes(&first->frame, frame, i)) continue;
        for (const uint8_t *field = frame->shape.row->record; *field; field++) {
            uint64_t expected = lasting_value(first, i, *field);
            uint64_t found = lasting_value(later, i, *field);
            if (expected == found) continue;
            char what[sizeof difference->what];
            snprintf(what, sizeof what, "%s%s of record %zu", is_array_pointer(*field) ? "the offset in " : "",
                     pv_record_field_names[*field], i);
            difference->place = pv_raw_record_place(frame, i, *field);
            difference->name_hash = pv_raw_peek_field(frame, i, D_NAME_REF);
            return numbers_differ(difference, what, expected, found);
        }
    }
    return false;
}

static bool vtables_differ(const pv_raw_frame *first, const pv_raw_frame *later, pv_raw_difference *difference) {
    difference->bytes_compared += later->sizes[S_VTABLES];
    for (uint64_t i = 0; i < 2 * later->header[H_NUM_VTABLES]; i++) {
        bool is_size = i % 2;
        uint64_t at = (i / 2 * later->shape.vtable_size) + (is_size ? 8U + later->shape.pointer_size : 0);
        uint64_t expected;
        uint64_t found;
        difference->place = pv_offset_place(later->sections[S_VTABLES].offset + at);
        if (pv_peek(&first->sections[S_VTABLES], at, is_size ? 4 : 8, &expected) &&
            pv_peek(&later->sections[S_VTABLES], at, is_size ? 4 : 8, &found) &&
            numbers_differ(difference, is_size ? "VTableSize" : "VTableNameHash", expected, found))
            return true;
    }
    return false;
}

bool pv_raw_runs_differ(const pv_raw_run *first, const pv_raw_run *later, pv_raw_difference *difference) {
    const pv_raw_frame *a = &first->frame;
    const pv_raw_frame *b = &later->frame;
    *difference = (pv_raw_difference){.bytes_compared = sizeof b->header};
    bool same_layout = later->layout && later->layout == first->layout;
    return formats_differ(a, b, difference) || build_ids_differ(a, b, difference) || headers_differ(a, b, difference) ||
           bytes_differ(a, b, S_BINARY_IDS, difference) ||
           (!same_layout && (records_differ(first, later, difference) || bytes_differ(a, b, S_NAMES, difference))) ||
           vtables_differ(a, b, difference) || bytes_differ(a, b, S_VNAMES, difference);
}

uint64_t pv_raw_layout_hash(const pv_context *ctx, const pv_raw_run *run) {
    const pv_raw_frame *frame = &run->frame;
    uint64_t hash = pv_hash(ctx, frame->header[H_NUM_DATA]);
    for (uint64_t at = 0, word; pv_peek(&frame->sections[S_BINARY_IDS], at, 8, &word); at += 8)
        hash = pv_hash_more(hash, word);
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++)
        hash = pv_hash_more(pv_hash_more(hash, pv_raw_peek_field(frame, i, D_NAME_REF)),
                            pv_raw_peek_field(frame, i, D_FUNC_HASH));
    return hash;
}
