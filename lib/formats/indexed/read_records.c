/* Reads the records that an indexed profile stores under one function name. */
#include "formats/indexed/reader.h"
#include "formats/instr_shared/accept_record.h"
#include "formats/instr_shared/value_data.h"

static bool read_counters(pv_cur *data, const pv_indexed_version *row, pv_arena *arena, pv_record *record) {
    uint64_t at = data->offset;
    uint64_t count = pv_left(data) / 8;
    if (row->counter_count && !pv_u64(data, "NumCounters", &count)) return false;
    if (!pv_need(data, count, 8, "the array of counters")) return false;
    if (count == 0 || count > UINT32_MAX)
        return pv_fail(data->ps, PV_R_BAD_FIELD, pv_offset_place(at),
                       "the record has %" PRIu64 " counters, expected 1 to 2^32-1; it is damaged", count);
    record->counter_count = (uint32_t)count;
    bool implausible = false;
    return pv_read_counters(data, arena, record, false, &implausible);
}

static bool read_bitmap(pv_cur *data, const pv_indexed_version *row, pv_arena *arena, pv_record *record) {
    uint64_t size;
    if (!pv_u64(data, "NumBitmapBytes", &size) || !pv_need(data, size, row->bitmap_byte_width, "the MC/DC bitmap"))
        return false;
    if (size == 0) return true;
    if (size > UINT32_MAX)
        return pv_fail(data->ps, PV_R_LIMIT, pv_here(data), "a bitmap of more than 2^32-1 bytes (a fixed limit)");
    pv_extras *extras = pv_own_extras(arena, record);
    uint8_t *bitmap = extras ? pv_arena_alloc(arena, size, 1) : NULL;
    if (!bitmap) return false;
    for (size_t i = 0; i < size; i++) {
        pv_place place = pv_here(data);
        uint64_t byte;
        if (!pv_uint(data, row->bitmap_byte_width, "bitmap byte", &byte)) return false;
        if (byte > UINT8_MAX)
            return pv_fail(data->ps, PV_R_BAD_FIELD, place,
                           "a bitmap byte is %" PRIu64 ", expected at most 255; it is damaged", byte);
        bitmap[i] = (uint8_t)byte;
    }
    extras->bitmap = bitmap;
    extras->bitmap_size = (uint32_t)size;
    extras->bitmap_encoding = row->bitmap_encoding;
    return pv_skip(data, pv_pad8(size * row->bitmap_byte_width), "padding");
}

static bool read_uniformity(pv_cur *data, pv_arena *arena, pv_record *record) {
    pv_place place = pv_here(data);
    uint64_t size;
    if (!pv_u64(data, "NumUniformityBytes", &size)) return false;
    if (size == 0) return true;
    uint64_t expected = ((uint64_t)record->counter_count + 7) / 8;
    if (size != expected)
        return pv_fail(data->ps, PV_R_BAD_FIELD, place,
                       "%" PRIu64 " uniformity bytes, expected %" PRIu64 " for %" PRIu32
                       " counters; the record is damaged",
                       size, expected, record->counter_count);
    pv_extras *extras = pv_own_extras(arena, record);
    uint64_t *uniform = extras ? pv_arena_alloc(arena, record->counter_count, sizeof *uniform) : NULL;
    if (!uniform) return false;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < record->counter_count; i++, bits >>= 1) {
        if (i % 8 == 0 && !pv_uint(data, 1, "uniformity bits", &bits)) return false;
        uniform[i] = bits & 1 ? record->counters[i] : 0;
    }
    extras->uniform = uniform;
    extras->uniform_from_bits = true;
    return pv_skip(data, pv_pad8(size), "padding");
}

/* With --write-prev-version, releases from 19 on write v11 and leave the vtable targets in. */
static bool read_values(pv_cur *data, const pv_indexed_version *row, pv_arena *arena, pv_record *record) {
    enum { PREVIOUS_VERSION = 11, FIRST_RELEASE_WITH_VTABLES = 19 };
    if (row->version != PREVIOUS_VERSION) return pv_read_value_block(data, row->value_kinds, NULL, arena, record);
    pv_place place = pv_here(data);
    if (!pv_read_value_block(data, PV_VALUE_KINDS, NULL, arena, record)) return false;
    if (pv_extras_of(record)->sites[PV_VTABLE])
        pv_read_only_by(data->ps, FIRST_RELEASE_WITH_VTABLES, PV_EVERY_LATER_RELEASE, place, "vtable targets");
    return true;
}

bool pv_indexed_read_records(pv_cur *data, const pv_indexed_version *row, const pv_name *name, bool is_new,
                             pv_instr *instr) {
    pv_arena *arena = &instr->arena;
    do {
        uint64_t at = data->offset;
        pv_record record = {0};
        if (!pv_u64(data, "FuncHash", &record.hash) || !read_counters(data, row, arena, &record) ||
            (!row->counter_count && !pv_expect_end(data)) ||
            (row->bitmap_byte_width && !read_bitmap(data, row, arena, &record)) ||
            (row->uniformity && !read_uniformity(data, arena, &record)) ||
            (row->value_kinds && !read_values(data, row, arena, &record)))
            return false;
        if (!(is_new ? pv_take_record_of_new_name(data->ps, instr, *name, &record, pv_offset_place(at))
                     : pv_take_plain_record(data->ps, instr, *name, &record, pv_offset_place(at), false)))
            return false;
        is_new = false;
    } while (!pv_at_end(data));
    return true;
}
