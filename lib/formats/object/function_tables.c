#include "formats/object/function_tables.h"

#include "core/str.h"
#include "formats/instr_shared/name_chunks.h"

enum { WORD = 8 };

typedef bool (*table_fn)(pv_cur table, const pv_function_sink *sink);

static bool hand_over(const pv_cur *table, const pv_function_sink *sink, uint64_t name_hash, uint64_t hash,
                      pv_string name) {
    if (!pv_pay_for_function(table, name)) return false;
    sink->visit(sink->user, name_hash, hash, name);
    return true;
}

/* ---- The records of instrumentation. Each is aligned to 8, and starts with the name's hash and the function's. ----
 */

static bool is_zeros(pv_string bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (pv_str_at(bytes, i) != 0) return false;
    return true;
}

/* A pointer, an offset or a count has an upper half of all zeros or all ones, and a name's MD5 has not. The runtime
 * for Windows marks both ends with a record of zeros. */
static bool has_name_hash_every(const pv_cur *table, size_t size) {
    if (pv_left(table) % size) return false;
    for (pv_string rest = pv_unread(table); rest.size; rest = pv_str_drop(rest, size)) {
        uint64_t upper_half = pv_uint_in(rest, 0, WORD, table->ps->big_endian) >> 32;
        if ((upper_half == 0 || upper_half == UINT32_MAX) && !is_zeros(pv_str_head(rest, size))) return false;
    }
    return true;
}

/* Takes the pair of words at each multiple of `step`. With `names`, only those that start with the hash of one. */
static bool read_hash_pairs(const pv_cur *table, size_t step, const pv_names *names, const pv_function_sink *sink) {
    uint64_t name_hash;
    uint64_t hash;
    for (uint64_t at = 0; pv_peek(table, at, WORD, &name_hash) && pv_peek(table, at + WORD, WORD, &hash); at += step) {
        bool is_record = name_hash && (!names || pv_names_find(names, name_hash) != PV_NO_ID);
        if (is_record && !hand_over(table, sink, name_hash, hash, PV_NO_NAME)) return false;
    }
    return true;
}

/* The size of a record differs by release and by target, and the binary does not state it. If no size fits, each pair
 * of words is taken, since only a true record will have a name's MD5. */
static bool read_counted(pv_cur table, const pv_function_sink *sink) {
    enum { SMALLEST_RECORD = 40, LARGEST_RECORD = 96 };
    size_t size = SMALLEST_RECORD;
    while (size <= LARGEST_RECORD && !has_name_hash_every(&table, size)) size += WORD;
    return read_hash_pairs(&table, size > LARGEST_RECORD ? WORD : size, NULL, sink);
}

/* Among the program's own data, only the names tell which words start a record. */
static bool read_merged_records(const pv_object *object, const pv_function_sink *sink) {
    const pv_object_section *data = object->sections[PV_PE_DATA_SECTION];
    const pv_object_section *chunks = object->sections[PV_NAMES_SECTION];
    if (!data || !chunks || object->sections[PV_RECORDS_SECTION]) return true;
    pv_names names = pv_names_new(object->ps->ctx);
    bool ok = pv_read_name_chunks(chunks->stored, &names) && read_hash_pairs(&data->stored, WORD, &names, sink);
    pv_names_free(&names);
    return ok;
}

/* ---- The other tables ---- */

static bool read_covered(pv_cur table, const pv_function_sink *sink) {
    uint64_t start = table.offset;
    while (!pv_at_end(&table)) {
        pv_string next = pv_str_head(pv_unread(&table), WORD);
        if (is_zeros(next)) { /* an incremental link leaves gaps */
            if (!pv_skip(&table, next.size, "padding")) return false;
            continue;
        }
        uint64_t name_hash;
        uint64_t size;
        uint64_t hash;
        if (!pv_u64(&table, "name hash", &name_hash) || !pv_uint(&table, 4, "mapping size", &size) ||
            !pv_u64(&table, "function hash", &hash) || !pv_skip(&table, WORD + size, "mapping") ||
            !pv_skip(&table, pv_min(pv_pad8(table.offset - start), pv_left(&table)), "padding") ||
            !hand_over(&table, sink, name_hash, hash, PV_NO_NAME))
            return false;
    }
    return true;
}

static bool read_probed(pv_cur table, const pv_function_sink *sink) {
    while (!pv_at_end(&table)) {
        uint64_t guid;
        uint64_t checksum;
        uint64_t size;
        pv_string name;
        if (!pv_u64(&table, "GUID", &guid) || !pv_u64(&table, "checksum", &checksum) ||
            !pv_uleb(&table, "name size", &size) || !pv_text(&table, size, "name", &name) ||
            !hand_over(&table, sink, guid, checksum, name))
            return false;
    }
    return true;
}

static bool read_sections(const pv_object *object, pv_section_role role, table_fn read, const pv_function_sink *sink) {
    for (const pv_object_section *section = object->sections[role]; section; section = section->next) {
        pv_cur table;
        if (!pv_open_section(section, &table) || !read(table, sink)) return false;
    }
    return true;
}

bool pv_read_function_table(const pv_object *object, pv_function_table table, const pv_function_sink *sink) {
    switch (table) {
    case PV_COUNTED_FUNCTIONS:
        return read_sections(object, PV_RECORDS_SECTION, read_counted, sink) &&
               read_sections(object, PV_CORRELATED_RECORDS_SECTION, read_counted, sink) &&
               read_merged_records(object, sink);
    case PV_COVERED_FUNCTIONS: return read_sections(object, PV_MAPPINGS_SECTION, read_covered, sink);
    case PV_PROBED_FUNCTIONS: return read_sections(object, PV_PROBES_SECTION, read_probed, sink);
    case PV_SYMBOL_NAMES: return pv_read_symbols(object, &object->symbols, sink);
    case PV_EXPORTED_NAMES: return pv_read_symbols(object, &object->exported_symbols, sink);
    default:
        return pv_refuse(object->ps->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no table number %d", (int)table);
    }
}
