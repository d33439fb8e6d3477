/* Cuts an object's sections into file tables and records. */
#include "core/str.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/mapping/layout.h"
#include "formats/object/object.h"

enum { OLD_RECORD_SIZE = 20, ALIGNMENT = 8 };

typedef struct framer {
    pv_parse *ps;
    pv_mapping_frame *frame;
    pv_take_record_fn take;
    void *user;
    uint32_t last_table; /* a unit's records stand together, so it is tried first */
} framer;

void pv_mapping_frame_free(pv_context *ctx, pv_mapping_frame *frame) {
    PV_VEC_FREE(ctx, &frame->tables);
    pv_map_free(ctx, &frame->tables_by_hash);
}

bool pv_has_mapping(const pv_object *object) {
    return object->sections[PV_FILE_TABLES_SECTION] &&
           (object->sections[PV_NAMES_SECTION] || object->sections[PV_CORRELATED_NAMES_SECTION]);
}

static bool pass_padding(pv_cur *c, size_t size) {
    pv_cur padding;
    if (!pv_take(c, size, 1, "the padding", &padding)) return false;
    pv_skip_zeros(&padding, "padding");
    return pv_at_end(&padding) ||
           pv_fail(c->ps, PV_R_TRAILING_DATA, pv_here(&padding),
                   "a byte that is not zero stands in the padding of %s; the size before it is damaged", c->region);
}

/* The section may end before the padding does. */
static inline bool align(pv_cur *c, uint64_t section_start) {
    size_t size = (size_t)pv_min(pv_pad8(c->offset - section_start), pv_left(c));
    uint64_t word = pv_uint_in(pv_unread(c), 0, ALIGNMENT, false);
    bool is_zero = pv_left(c) >= ALIGNMENT && (word & ((UINT64_C(1) << (8 * size)) - 1)) == 0;
    return is_zero && !pv_explaining(c->ps) ? pv_ahead(c, size, c) : pass_padding(c, size);
}

static uint32_t find_table(const framer *f, uint64_t hash) {
    const pv_mapping_frame *frame = f->frame;
    pv_probe probe = pv_map_probe(&frame->tables_by_hash, pv_hash(f->ps->ctx, hash));
    for (uint32_t id; pv_map_next(&frame->tables_by_hash, &probe, &id);)
        if (frame->tables.items[id].hash == hash) return id;
    return PV_NO_ID;
}

static bool add_table(const framer *f, const pv_cur *bytes, uint32_t version) {
    pv_context *ctx = f->ps->ctx;
    pv_mapping_frame *frame = f->frame;
    pv_stored_table table = {pv_unread(bytes), bytes->offset, bytes->stream_at, pv_name_hash(pv_unread(bytes)),
                             version};
    if (version >= PV_MAPPING_WITH_RECORD_SECTION) {
        /* Two compilers can write the same table, and then the records of both refer to the first. */
        uint32_t twin = find_table(f, table.hash);
        if (twin != PV_NO_ID && frame->tables.items[twin].version < version)
            frame->tables.items[twin].version = version;
        if (twin == PV_NO_ID && !pv_map_add(ctx, &frame->tables_by_hash, pv_hash(ctx, table.hash), frame->tables.count))
            return false;
    }
    return PV_PUSH(ctx, &frame->tables, table);
}

static inline bool read_record_header(const framer *f, pv_cur *c, pv_stored_record *record, uint32_t *size) {
    *record = (pv_stored_record){.header_offset = c->offset, .stream_at = c->stream_at};
    if (f->frame->names && pv_peek(c, 0, 8, &record->name_hash))
        f->ps->function = pv_names_text(f->frame->names, record->name_hash);
    return pv_u64(c, "NameRef", &record->name_hash) && pv_u32(c, "DataSize", size) &&
           pv_u64(c, "FuncHash", &record->function_hash);
}

static inline bool add_record(const framer *f, pv_cur *mappings, uint32_t size, pv_stored_record *record) {
    pv_cur bytes;
    if (!pv_take(mappings, size, 1, "a function's mapping", &bytes)) return false;
    record->bytes = pv_unread(&bytes);
    record->offset = bytes.offset;
    f->ps->function = PV_NO_NAME;
    return f->take(f->user, record);
}

/* Before version 4 a unit holds its own records. Their mappings follow the table, padded to a multiple of 8. */
static bool read_old_records(const framer *f, pv_cur headers, pv_cur mappings) {
    while (!pv_at_end(&headers)) {
        pv_stored_record record;
        uint32_t size;
        if (!read_record_header(f, &headers, &record, &size)) return false;
        record.table = (uint32_t)(f->frame->tables.count - 1);
        if (!add_record(f, &mappings, size, &record)) return false;
    }
    return pv_left(&mappings) < ALIGNMENT ? pass_padding(&mappings, pv_left(&mappings)) : pv_expect_end(&mappings);
}

static bool read_version(pv_cur *c, uint32_t *version) {
    pv_place place = pv_here(c);
    uint32_t stored;
    if (!pv_u32(c, "Version", &stored)) return false;
    uint64_t meant = (uint64_t)stored + 1;
    PV_MEANS(c->ps, "mapping version %" PRIu64, meant);
    if (meant < PV_OLDEST_MAPPING || meant > PV_NEWEST_MAPPING)
        return pv_fail(c->ps, PV_R_UNKNOWN_VERSION, place,
                       "coverage mapping version %" PRIu64 ", and profvet reads %d to %d; %s", meant, PV_OLDEST_MAPPING,
                       PV_NEWEST_MAPPING,
                       stored ? "the compiler is newer than this profvet, or the section is damaged"
                              : "the compiler is older than LLVM 3.9, or the section is damaged");
    *version = (uint32_t)meant;
    return true;
}

static bool read_unit(framer *f, pv_cur *c) {
    pv_place place = pv_here(c);
    uint32_t record_count;
    uint32_t table_size;
    uint32_t mappings_size;
    uint32_t version;
    if (!pv_u32(c, "NRecords", &record_count) || !pv_u32(c, "FilenamesSize", &table_size) ||
        !pv_u32(c, "CoverageSize", &mappings_size) || !read_version(c, &version))
        return false;
    if (version >= PV_MAPPING_WITH_RECORD_SECTION && (record_count || mappings_size))
        return pv_fail(f->ps, PV_R_BAD_FIELD, place,
                       "a unit of mapping version %" PRIu32 " declares %" PRIu32 " records and %" PRIu32
                       " bytes of mappings, and should have none; its header is damaged",
                       version, record_count, mappings_size);
    pv_cur headers;
    pv_cur table;
    pv_cur mappings;
    return pv_take(c, record_count, OLD_RECORD_SIZE, "a unit's list of records", &headers) &&
           pv_take(c, table_size, 1, "a file table", &table) &&
           pv_take(c, mappings_size, 1, "a unit's list of mappings", &mappings) && add_table(f, &table, version) &&
           read_old_records(f, headers, mappings);
}

static inline bool read_record(framer *f, pv_cur *c) {
    pv_stored_record record;
    uint32_t size;
    uint64_t table_hash;
    if (!read_record_header(f, c, &record, &size) || !pv_u64(c, "FilenamesRef", &table_hash)) return false;
    if (f->last_table == PV_NO_ID || f->frame->tables.items[f->last_table].hash != table_hash)
        f->last_table = find_table(f, table_hash);
    record.table = f->last_table;
    if (record.table != PV_NO_ID)
        PV_MEANS(f->ps, "the file table at 0x%" PRIx64, f->frame->tables.items[record.table].offset);
    return add_record(f, c, size, &record);
}

static inline bool read_sections(framer *f, const pv_object_section *section, bool (*read)(framer *, pv_cur *)) {
    for (; section; section = section->next) {
        pv_cur c;
        if (!pv_open_section(section, &c)) return false;
        for (uint64_t start = c.offset; !pv_at_end(&c); pv_prefetch_input(&c))
            if (!read(f, &c) || !align(&c, start)) return false;
    }
    return true;
}

bool pv_frame_mapping(pv_parse *ps, const pv_object *object, pv_mapping_frame *frame, pv_take_record_fn take,
                      void *user) {
    frame->tables.count = 0;
    pv_map_free(ps->ctx, &frame->tables_by_hash); /* clearing it would cost every later object its largest size */
    ps->function = PV_NO_NAME;
    framer f = {ps, frame, take, user, PV_NO_ID};
    return read_sections(&f, object->sections[PV_FILE_TABLES_SECTION], read_unit) &&
           read_sections(&f, object->sections[PV_MAPPINGS_SECTION], read_record);
}

static bool read_names(const pv_object_section *section, pv_names *names) {
    for (pv_cur c; section; section = section->next) {
        if (!pv_open_section(section, &c)) return false;
        if (section->size && pv_at_end(&c))
            return pv_refuse(c.ps->ctx, PV_R_UNSUPPORTED_BINARY, PV_NO_NAME,
                             "this is a debug file, which has the coverage records but not their names; name the "
                             "program or library as it was before it was stripped");
        if (!pv_read_new_name_chunks(c, names)) return false;
    }
    return true;
}

bool pv_read_mapping_names(pv_parse *ps, const pv_object *object, pv_names *names) {
    ps->function = PV_NO_NAME;
    return read_names(object->sections[PV_NAMES_SECTION], names) &&
           read_names(object->sections[PV_CORRELATED_NAMES_SECTION], names);
}

bool pv_identify_record(pv_parse *ps, const pv_stored_record *record, const pv_names *names, pv_string *name) {
    ps->function = *name = pv_names_text(names, record->name_hash);
    if (name->size && record->table != PV_NO_ID) return true;
    pv_cur header = pv_reopen(ps, PV_NO_NAME, record->header_offset, record->stream_at, NULL);
    if (!name->size)
        return pv_fail(ps, PV_R_MISSING_NAME, pv_here(&header),
                       "a coverage record has the name hash 0x%016" PRIx64
                       ", and no name in the binary has it; the record or the names section is damaged",
                       record->name_hash);
    return pv_fail(ps, PV_R_BAD_MAPPING, pv_place_near(&header, record->header_offset + OLD_RECORD_SIZE),
                   "no file table has the hash that this coverage record refers to; one of the two is damaged");
}

bool pv_record_is_placeholder(const pv_stored_record *record) {
    if (record->function_hash != 0 || pv_str_at(record->bytes, 0) != 1) return false;
    /* One file ID with any index; then no expressions, and one region whose counter is zero. */
    size_t at = 1;
    while (pv_str_at(record->bytes, at) >= 0x80) at++;
    int head = pv_str_at(record->bytes, at + 3);
    return pv_str_at(record->bytes, at + 1) == 0 && pv_str_at(record->bytes, at + 2) == 1 && head >= 0 &&
           pv_counter_kind_of((pv_counter)head) == PV_COUNTER_ZERO;
}
