/* Makes a record of what a run wrote for each function of a raw module: counters, bitmaps and value data. */
#include "core/salvage.h"
#include "formats/instr_shared/accept_record.h"
#include "formats/instr_shared/value_data.h"
#include "formats/raw/reader.h"
#include "formats/versions/front_end_hashes.h"

enum { BYTE_COVERED = 0x00, BYTE_NOT_COVERED = 0xff };

typedef struct payload_reader {
    const pv_raw_run *run;
    const pv_raw_frame *frame;
    pv_parse *ps;
    pv_raw_file *raw;
    pv_arena *arena;
    const pv_raw_values *values;
    uint64_t record_at; /* the offset of the record being read */
    uint64_t wiped;     /* in salvage: the bytes at the start of the counters that damage may have zeroed */
    bool names_are_new; /* and sound, so that none needs a search or a check */
} payload_reader;

/* The layout has checked every offset, so a failure here would be a fault of ours; an empty cursor reports it. */
static inline pv_cur section_from(const payload_reader *reader, pv_raw_section section, uint64_t offset) {
    pv_cur c;
    return pv_ahead(&reader->frame->sections[section], offset, &c) ? c : pv_cur_open(reader->ps, "", 0);
}

bool pv_raw_note_first_call(pv_raw_file *raw, uint64_t timestamp, uint64_t name_hash) {
    bool ran = timestamp != 0 && timestamp != UINT64_MAX;
    return !ran || PV_PUSH(raw->instr->ctx, &raw->first_calls, (pv_first_call){timestamp, name_hash});
}

static bool read_timestamp(const payload_reader *reader, pv_cur *counters, uint64_t name_hash) {
    uint64_t timestamp;
    return pv_u64(counters, "timestamp", &timestamp) && pv_raw_note_first_call(reader->raw, timestamp, name_hash);
}

static void decode_bytes(pv_parse *ps, pv_record *record, pv_place first) {
    for (uint32_t i = 0; i < record->counter_count; i++) {
        uint64_t byte = record->counters[i];
        record->counters[i] = byte == BYTE_COVERED;
        ps->counted += byte == BYTE_COVERED;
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

bool pv_raw_read_block(const pv_raw_run *run, const pv_raw_values *values, const uint16_t *site_count, pv_arena *arena,
                       pv_record *record) {
    pv_place place = pv_here(values->file);
    if (!pv_read_value_block(values->file, run->frame.shape.row->value_kinds, &values->addresses, arena, record))
        return false;
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (pv_extras_of(record)->site_count[kind] != site_count[kind])
            return pv_fail(values->file->ps, PV_R_VALUE_DATA, place,
                           "the value data has %" PRIu32
                           " sites of %s, but the record declares %d; one of them is damaged",
                           pv_extras_of(record)->site_count[kind], pv_value_kind_name(kind), site_count[kind]);
    return true;
}

static bool take_sites(const payload_reader *reader, const pv_extras *sites, pv_record *record) {
    pv_extras *extras = pv_own_extras(reader->arena, record);
    if (!extras) return false;
    memcpy((void *)extras->sites, (const void *)sites->sites, sizeof extras->sites);
    memcpy(extras->site_count, sites->site_count, sizeof extras->site_count);
    return true;
}

static bool read_values(const payload_reader *reader, const pv_raw_record *declared, pv_record *record) {
    if (!pv_raw_has_sites(declared)) return true;
    if (declared->site_record < reader->run->sites_read) {
        const pv_extras *sites = reader->run->sites[declared->site_record];
        return sites ? take_sites(reader, sites, record) : add_empty_sites(reader, declared, record);
    }
    if (reader->values->file && !reader->raw->lost_track) {
        if (pv_raw_read_block(reader->run, reader->values, declared->site_count, reader->arena, record)) return true;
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
    pv_record record = {.hash = declared->hash};
    if (!read_counters(reader, declared, &record) || !read_extras(reader, declared, &record) ||
        !read_values(reader, declared, &record))
        return false;
    pv_instr *instr = reader->raw->instr;
    pv_place place = pv_offset_place(reader->record_at);
    return reader->names_are_new ? pv_take_record_of_new_name(ps, instr, declared->name, &record, place)
                                 : pv_take_plain_record(ps, instr, declared->name, &record, place, true);
}

/* Zeros over the last record may run on into the counters. Returns how many bytes of those are in doubt. */
static uint64_t count_wiped_bytes(const pv_raw_frame *frame) {
    size_t count = (size_t)frame->header[H_NUM_DATA];
    pv_cur counters = frame->sections[S_COUNTERS];
    bool wiped = count && !pv_raw_peek_field(frame, count - 1, D_NUM_COUNTERS) &&
                 !pv_raw_peek_field(frame, count - 1, D_VALUES) && !pv_raw_peek_field(frame, count - 1, D_COUNTER_PTR);
    return wiped ? pv_skip_zeros(&counters, "counters") : 0;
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

static payload_reader reader_of(pv_raw_file *raw, const pv_raw_run *run, const pv_raw_values *values) {
    pv_parse *ps = run->frame.start.ps;
    ps->big_endian = run->big_endian;
    return (payload_reader){
        .run = run, .frame = &run->frame, .ps = ps, .raw = raw, .arena = &raw->instr->arena, .values = values};
}

bool pv_raw_make_record(pv_raw_file *raw, const pv_raw_run *run, size_t index) {
    const pv_raw_values none = {0};
    payload_reader reader = reader_of(raw, run, &none);
    reader.record_at = pv_raw_record_place(&run->frame, index, D_NAME_REF).position;
    return read_function(&reader, &run->layout->records[index]);
}

static pv_origin origin_of(const pv_raw_run *run) {
    const pv_raw_version *row = run->frame.shape.row;
    return (pv_origin){.newest_read = row->newest_read,
                       .hashes = row->hashes,
                       .release_unclear = row->release_unclear,
                       .raw_version = row->version,
                       .pointer_size = run->frame.shape.pointer_size,
                       .big_endian = run->big_endian};
}

bool pv_raw_read_functions(pv_raw_file *raw, const pv_raw_run *run, const pv_raw_values *values) {
    const pv_raw_frame *frame = &run->frame;
    const pv_raw_layout *layout = run->layout;
    pv_instr *instr = raw->instr;
    size_t first_record = instr->records.count;
    payload_reader reader = reader_of(raw, run, values);
    pv_parse *ps = reader.ps;
    reader.names_are_new = layout->names_are_sound && instr->names.all.count == 0 && !pv_salvaging(ps);
    if (!(reader.names_are_new ? pv_instr_reserve_unindexed : pv_instr_reserve)(instr, layout->count)) return false;
    raw->lost_track = frame->cut;
    if (pv_salvaging(ps)) reader.wiped = count_wiped_bytes(frame);
    for (size_t i = 0; i < layout->count; i++) {
        const pv_raw_record *later = &layout->records[pv_min(i + PV_LOOK_STEP, layout->count - 1)];
        if (!reader.names_are_new) pv_names_prefetch(&instr->names, later->name.hash);
        reader.record_at = pv_raw_record_place(frame, i, D_NAME_REF).position;
        if (!read_function(&reader, &layout->records[i])) return false;
    }
    ps->function = PV_NO_NAME;
    pv_note_origin(instr, first_record, origin_of(run));
    return !pv_explaining(ps) ||
           (explain_unclaimed(frame, layout, S_COUNTERS) && explain_unclaimed(frame, layout, S_BITMAP) &&
            explain_unclaimed(frame, layout, S_UNIFORM));
}
