/* Reads what a run wrote for each record of a raw module: counters, bitmaps and value data. */
#include "core/salvage.h"
#include "formats/instr_shared/accept_record.h"
#include "formats/instr_shared/merge_stage.h"
#include "formats/instr_shared/value_data.h"
#include "formats/raw/reader.h"

enum { BYTE_COVERED = 0x00, BYTE_NOT_COVERED = 0xff };

typedef struct payload_reader {
    const pv_raw_frame *frame;
    pv_parse *ps;
    pv_raw_file *raw;
    pv_arena *arena;
    pv_cur *values; /* NULL if the module has no value data */
    pv_value_map addresses;
    uint64_t record_at; /* the offset of the record being read */
    uint64_t wiped;     /* in salvage: the bytes at the start of the counters that damage may have zeroed */
    size_t known_sites_read;
} payload_reader;

/* The layout has checked every offset, so a failure here would be a fault of ours; an empty cursor reports it. */
static inline pv_cur section_from(const payload_reader *reader, pv_raw_section section, uint64_t offset) {
    pv_cur c;
    return pv_ahead(&reader->frame->sections[section], offset, &c) ? c : pv_cur_open(reader->ps, NULL, 0);
}

static bool read_timestamp(const payload_reader *reader, pv_cur *counters, uint64_t name_hash) {
    uint64_t timestamp;
    if (!pv_u64(counters, "timestamp", &timestamp)) return false;
    bool ran = timestamp != 0 && timestamp != UINT64_MAX;
    return !ran || PV_PUSH(reader->ps->ctx, &reader->raw->first_calls, (pv_first_call){timestamp, name_hash});
}

static void decode_bytes(pv_parse *ps, pv_record *record, pv_place first) {
    ps->record_sum = 0;
    for (uint32_t i = 0; i < record->counter_count; i++) {
        uint64_t byte = record->counters[i];
        record->counters[i] = byte == BYTE_COVERED;
        ps->record_sum += record->counters[i];
        if (byte == BYTE_COVERED || byte == BYTE_NOT_COVERED) continue;
        ps->record_spoilt = true;
        pv_flag(ps, PV_R_IMPLAUSIBLE_COUNT, pv_offset_place(first.position + i),
                "coverage byte %" PRIu32 " is %02" PRIx64 ", expected 00 or ff; was it overwritten?", i, byte);
    }
}

static bool read_counters(const payload_reader *reader, const pv_raw_record *declared, pv_record *record) {
    uint64_t flags = reader->frame->flags;
    pv_cur c = section_from(reader, S_COUNTERS, declared->counters_at);
    if ((flags & PV_INSTR_TEMPORAL) && !read_timestamp(reader, &c, declared->name.hash)) return false;
    record->counter_count = declared->counter_count - pv_raw_timestamp_slots(flags);
    if (!(flags & PV_INSTR_SINGLE_BYTE))
        return pv_read_counters(&c, reader->arena, record, true, &reader->raw->implausible);
    pv_place first = pv_here(&c);
    if (!pv_uint_array(&c, record->counter_count, 1, "counter", reader->arena, &record->counters)) return false;
    decode_bytes(reader->ps, record, first);
    return true;
}

static bool read_extras(const payload_reader *reader, const pv_raw_record *declared, pv_record *record) {
    if (!declared->bitmap_size && !declared->has_uniform && !declared->wave_size) return true;
    pv_extras *extras = pv_own_extras(reader->arena, record);
    if (!extras) return false;
    extras->wave_size = declared->wave_size;
    if (declared->bitmap_size) {
        pv_cur c = section_from(reader, S_BITMAP, declared->bitmap_at);
        pv_string bytes;
        if (!pv_bytes(&c, declared->bitmap_size, "MC/DC bitmap", &bytes)) return false;
        extras->bitmap = pv_arena_copy(reader->arena, bytes.data, bytes.size, 1);
        if (!extras->bitmap) return false;
        extras->bitmap_size = declared->bitmap_size;
        extras->bitmap_encoding = reader->frame->shape.row->bitmap_encoding;
    }
    if (!declared->has_uniform) return true;
    pv_cur c = section_from(reader, S_UNIFORM, declared->uniform_at);
    return pv_skip(&c, 8 * (uint64_t)(declared->counter_count - record->counter_count), "unused") &&
           pv_uint_array(&c, record->counter_count, 8, "uniform counter", reader->arena, &extras->uniform);
}

/* Compilers ignore a function's values unless it has as many sites as they expect, so the sites stay. */
static bool add_empty_sites(const payload_reader *reader, const pv_raw_record *declared, pv_record *record) {
    pv_extras *extras = pv_own_extras(reader->arena, record);
    for (int kind = 0; extras && kind < PV_VALUE_KINDS; kind++) {
        extras->site_count[kind] = declared->site_count[kind];
        extras->sites[kind] = pv_arena_zeroed(reader->arena, declared->site_count[kind], sizeof(pv_site));
        if (!extras->sites[kind]) return false;
    }
    return extras != NULL;
}

/* Reads the next block of value data, which must have as many sites of each kind as its record declares. */
static bool read_value_block(const payload_reader *reader, const uint16_t *sites, pv_record *record) {
    pv_place place = pv_here(reader->values);
    if (!pv_read_value_block(reader->values, reader->frame->shape.row->value_kinds, &reader->addresses, reader->arena,
                             record))
        return false;
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (pv_extras_of(record)->site_count[kind] != sites[kind])
            return pv_fail(reader->ps, PV_R_VALUE_DATA, place,
                           "the value data has %" PRIu32
                           " sites of %s, but the record declares %d; one of them is damaged",
                           pv_extras_of(record)->site_count[kind], pv_value_kind_name(kind), sites[kind]);
    return true;
}

static bool read_values(const payload_reader *reader, const pv_raw_record *declared, pv_record *record) {
    if (!pv_raw_has_sites(declared)) return true;
    if (reader->values && !reader->raw->lost_track) {
        if (read_value_block(reader, declared->site_count, record)) return true;
        if (!pv_survives(reader->ps)) return false;
        reader->raw->lost_track = true;
    }
    if (pv_salvaging(reader->ps) && !reader->ps->record_spoilt)
        pv_dropped(reader->ps, pv_offset_place(reader->record_at), "kept its counters, but its value data is lost");
    return add_empty_sites(reader, declared, record);
}

static bool holds(const pv_raw_frame *frame, pv_raw_section section, uint64_t offset, uint64_t size) {
    return size == 0 || offset + size <= pv_left(&frame->sections[section]);
}

/* Why salvage cannot keep a readable record, or NULL. */
static const char *flaw_of(const payload_reader *reader, const pv_raw_record *record) {
    const pv_raw_frame *frame = reader->frame;
    if (!record->unreadable && record->counters_at < reader->wiped)
        return "the zeros over the last record may run on into its counters";
    uint64_t count = record->counter_count;
    if (!holds(frame, S_COUNTERS, record->counters_at, count * pv_raw_counter_size(frame->flags)) ||
        !holds(frame, S_UNIFORM, record->uniform_at, record->has_uniform ? count * 8 : 0))
        return "its counters are cut off";
    return holds(frame, S_BITMAP, record->bitmap_at, record->bitmap_size) ? NULL : "its MC/DC bitmap is cut off";
}

static bool read_function(const payload_reader *reader, const pv_raw_record *declared) {
    pv_parse *ps = reader->ps;
    ps->function = declared->name.text;
    if (pv_salvaging(ps)) {
        /* Blocks of value data have no names, so after one unreadable record no block can be matched to its record. */
        reader->raw->lost_track |= declared->unreadable;
        const char *flaw = flaw_of(reader, declared);
        if (flaw) pv_dropped(ps, pv_offset_place(reader->record_at), "dropped: %s", flaw);
        /* Its block of value data is not read. */
        reader->raw->lost_track |= flaw && pv_raw_has_sites(declared);
        if (flaw || declared->unreadable) return true;
        ps->record_spoilt = declared->overlapped;
        if (declared->overlapped)
            pv_flag(ps, PV_R_COUNTER_OVERLAP, pv_offset_place(reader->record_at), "its counters overlap another's");
    }
    if (ps->stage) ps->stage->near = declared->name_id;
    pv_record record = {.hash = declared->hash};
    return read_counters(reader, declared, &record) && read_extras(reader, declared, &record) &&
           read_values(reader, declared, &record) &&
           pv_take_record(ps, reader->raw->instr, &declared->name, &record, reader->record_at, true);
}

/* On a cache hit the merge adds most records' counters in runs, and only their value data is read here, into records
 * without counters. False, with or without a finding, means that the input must be read again without the cache. */
static bool read_known_sites(payload_reader *reader, const pv_raw_layout *layout, size_t end) {
    for (; reader->values && reader->known_sites_read < end; reader->known_sites_read++) {
        const pv_known_sites *known = &layout->known_sites[reader->known_sites_read];
        if (pv_pass_empty_value_block(reader->values, known->site_count)) continue;
        pv_record record = {.source = known->kept};
        if (!read_value_block(reader, known->site_count, &record)) return false;
        if (!PV_PUSH(reader->ps->ctx, &reader->raw->instr->records, record)) return false;
    }
    return true;
}

/* Zeros over the last record may run on into the counters. Returns how many bytes of those are in doubt. */
static uint64_t count_wiped_bytes(const pv_raw_frame *frame) {
    size_t count = (size_t)frame->header[H_NUM_DATA];
    pv_cur counters = frame->sections[S_COUNTERS];
    bool wiped = count && !pv_raw_peek_field(frame, count - 1, D_NUM_COUNTERS) &&
                 !pv_raw_peek_field(frame, count - 1, D_VALUES) && !pv_raw_peek_field(frame, count - 1, D_COUNTER_PTR);
    return wiped ? pv_skip_zeros(&counters, "counters") : 0;
}

static bool value_data_is_absent(const pv_cur *file) {
    unsigned pointer_size;
    bool big_endian;
    if (!pv_at_end(file) && !pv_raw_magic_at(file, &pointer_size, &big_endian)) return false;
    if (file->ps->options.info) file->ps->options.info->continuous = true;
    pv_flag(file->ps, PV_R_MISSING_VALUE_DATA, pv_here(file),
            "records declare value sites, but the value data is absent, as continuous mode (%%c) leaves it; all the "
            "counters are whole, and merge keeps them");
    return true;
}

bool pv_raw_pass_values(pv_cur *file, const pv_raw_frame *frame) {
    unsigned pointer_size;
    bool big_endian;
    bool absent = pv_at_end(file) || pv_raw_magic_at(file, &pointer_size, &big_endian);
    for (size_t i = 0; !frame->omits_values && i < frame->header[H_NUM_DATA]; i++) {
        if (!pv_raw_peek_field(frame, i, D_CALL_SITES) && !pv_raw_peek_field(frame, i, D_MEMOP_SITES) &&
            !pv_raw_peek_field(frame, i, D_VTABLE_SITES))
            continue;
        if (absent) {
            if (file->ps->options.info) file->ps->options.info->continuous = true;
            return true;
        }
        uint64_t size = 0;
        bool has_size = pv_peek(file, 0, 4, &size);
        if (!pv_skip(file, has_size ? size : 4, "the value data")) return false;
    }
    return true;
}

/* Lists for `explain` the bytes that no record claims: alignment gaps, and the counters of a correlated profile. */
static bool explain_unclaimed(const pv_raw_frame *frame, const pv_raw_layout *layout, pv_raw_section section) {
    pv_cur c = frame->sections[section];
    size_t size = pv_left(&c);
    bool *claimed = pv_arena_zeroed(&c.ps->scratch, size, sizeof *claimed);
    if (!claimed) return false;
    for (const pv_raw_record *record = layout->records; record < layout->records + layout->count; record++) {
        if (section == S_COUNTERS)
            memset(claimed + record->counters_at, true, record->counter_count * pv_raw_counter_size(frame->flags));
        else if (section == S_BITMAP) memset(claimed + record->bitmap_at, true, record->bitmap_size);
        else if (record->has_uniform) memset(claimed + record->uniform_at, true, (size_t)record->counter_count * 8);
    }
    for (size_t start = 0, end = 0; start < size; start = end) {
        while (end < size && claimed[end] == claimed[start]) end++;
        pv_cur run;
        if (!pv_take(&c, end - start, 1, c.region, &run)) return false;
        if (!claimed[start]) pv_explain_span(&run, PV_FIELD_BYTES, "claimed by no record", 0);
    }
    return true;
}

bool pv_raw_read_payload(pv_cur *file, const pv_raw_frame *frame, const pv_raw_layout *layout,
                         pv_raw_addresses addresses, pv_raw_file *raw) {
    pv_parse *ps = file->ps;
    if (!pv_expect_records(ps, raw->instr, layout->count)) return false;
    /* A runtime that writes to a buffer leaves out the value data. */
    if (layout->has_sites && !pv_salvaging(ps) && pv_raw_fill_follows(file, &frame->start)) {
        pv_raw_report_trailing(file, &frame->start);
        return false;
    }
    payload_reader reader = {
        .frame = frame,
        .ps = ps,
        .raw = raw,
        .arena = &raw->instr->arena,
        .values = layout->has_sites && value_data_is_absent(file) ? NULL : file,
        .addresses = {pv_raw_resolve, &addresses},
    };
    raw->lost_track = frame->cut;
    if (pv_salvaging(ps)) reader.wiped = count_wiped_bytes(frame);
    for (size_t i = 0; i < layout->count; i++) {
        if (!read_known_sites(&reader, layout, layout->records[i].sites_before)) return false;
        reader.record_at = pv_raw_record_place(frame, i, D_NAME_REF).position;
        if (!read_function(&reader, &layout->records[i])) return false;
    }
    ps->function = PV_NO_NAME;
    if (!read_known_sites(&reader, layout, layout->known_site_count)) return false;
    return !pv_explaining(ps) ||
           (explain_unclaimed(frame, layout, S_COUNTERS) && explain_unclaimed(frame, layout, S_BITMAP) &&
            explain_unclaimed(frame, layout, S_UNIFORM));
}
