#include "formats/memprof/data_accesses.h"

#include "core/zlib_stream.h"
#include "formats/instr_shared/name_chunks.h"

enum { SEPARATOR = 1, SMALLEST_ACCESS = 25, LOCATION_SIZE = 12 };

typedef struct data_reader {
    pv_mem_data *data;
    uint64_t indexed_count, cold_count; /* as declared */
    pv_names indexed;                   /* the strings that records refer to, by their indexes */
    uint64_t met;
} data_reader;

static bool take_string(data_reader *reader, pv_parse *ps, pv_string text, pv_place place) {
    if (reader->met++ >= reader->indexed_count)
        return text.size ? pv_mem_add_cold_symbol(reader->data, text)
                         : pv_fail(ps, PV_R_MISSING_NAME, place, "a cold symbol is empty; the strings are damaged");
    uint32_t id;
    if (!pv_names_add(&reader->indexed, pv_name_of(text.size ? text : (pv_string){"", 0}), &id)) return false;
    return id == reader->met - 1 ||
           pv_fail(ps, PV_R_BAD_FIELD, place,
                   "the data accesses list \"%.*s\" twice, so LLVM would misnumber the strings after it",
                   PV_QUOTE(text));
}

/* A chunk is as one of function names, but a string is known by its position, and a file's name may be empty. */
static bool read_chunk(data_reader *reader, pv_cur *strings) {
    enum { COST_OF_A_STRING = 128 };
    uint64_t plain_size;
    uint64_t packed_size;
    pv_cur plain;
    if (!pv_uleb(strings, "chunk's plain length", &plain_size) ||
        !pv_uleb(strings, "chunk's zlib length", &packed_size) ||
        !(packed_size ? pv_inflate(strings, packed_size, plain_size, strings->region, &plain)
                      : pv_take(strings, plain_size, 1, strings->region, &plain)))
        return false;
    for (bool more = true; more;) {
        pv_place place = pv_here(&plain);
        pv_string text;
        if (!pv_spend(plain.ps, COST_OF_A_STRING, place) ||
            !pv_text(&plain, pv_distance_to(&plain, SEPARATOR), "string", &text) ||
            !take_string(reader, plain.ps, text, place))
            return false;
        more = !pv_at_end(&plain);
        if (more && !pv_skip(&plain, 1, "separator")) return false;
    }
    return true;
}

static bool read_strings(data_reader *reader, pv_cur *file) {
    pv_place place = pv_here(file);
    uint64_t size;
    pv_cur strings;
    if (!pv_u64(file, "strings of the data accesses", &reader->indexed_count) ||
        !pv_u64(file, "cold symbols", &reader->cold_count) || !pv_u64(file, "the size of the strings", &size) ||
        !pv_take(file, size, 1, "the strings of the data accesses", &strings))
        return false;
    for (; !pv_at_end(&strings); pv_skip_zeros(&strings, "padding"))
        if (!read_chunk(reader, &strings)) return false;
    if (reader->met != pv_add_sat(reader->indexed_count, reader->cold_count))
        return pv_fail(file->ps, PV_R_BAD_FIELD, place,
                       "the data accesses declare %" PRIu64 " strings and %" PRIu64 " cold symbols, but hold %" PRIu64
                       " in all; a count is damaged",
                       reader->indexed_count, reader->cold_count, reader->met);
    return pv_skip(file, pv_pad8(size), "padding");
}

/* Whoever uses the string then hashes it, so that is charged. */
static bool string_at(const data_reader *reader, pv_parse *ps, uint64_t index, pv_place place, pv_string *text) {
    if (index >= reader->indexed_count)
        return pv_fail(ps, PV_R_BAD_INDEX, place,
                       "a data access names string %" PRIu64 ", but there are %" PRIu64 "; it is damaged", index,
                       reader->indexed_count);
    *text = pv_name_at(&reader->indexed, (uint32_t)index)->text;
    PV_MEANS(ps, "%.*s", PV_QUOTE(*text));
    return pv_spend(ps, text->size, place);
}

static bool read_locations(const data_reader *reader, pv_cur *file, pv_mem_access *access) {
    uint64_t count;
    if (!pv_u64(file, "locations", &count) || !pv_need(file, count, LOCATION_SIZE, "the locations of a data access"))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        pv_place place = pv_here(file);
        uint64_t index;
        pv_string name;
        uint32_t line;
        if (!pv_u64(file, "file's string", &index) || !string_at(reader, file->ps, index, place, &name) ||
            !pv_u32(file, "Line", &line) || !pv_mem_add_location(reader->data, access, name, line))
            return false;
    }
    return true;
}

static bool read_access(const data_reader *reader, pv_cur *file) {
    pv_parse *ps = file->ps;
    pv_place place = pv_here(file);
    uint64_t key;
    uint64_t is_literal;
    pv_string symbol = PV_NO_NAME;
    if (!pv_u64(file, "symbol's string, or literal's hash", &key) || !pv_uint(file, 1, "IsStringLiteral", &is_literal))
        return false;
    if (is_literal > 1)
        return pv_fail(ps, PV_R_BAD_FIELD, pv_offset_place(file->offset - 1),
                       "IsStringLiteral is %" PRIu64 ", expected 0 or 1; the data accesses are damaged", is_literal);
    if (!is_literal && !string_at(reader, ps, key, place, &symbol)) return false;
    if (!is_literal && symbol.size == 0)
        return pv_fail(ps, PV_R_MISSING_NAME, place, "a data access has an empty symbol, which LLVM refuses");
    bool is_new;
    pv_mem_access *access = pv_mem_access_of(reader->data, symbol, key, &is_new);
    if (!access) return false;
    if (!is_new)
        return pv_fail(ps, PV_R_BAD_FIELD, place, "a symbol or literal has a second access count, which LLVM refuses");
    return pv_u64(file, "AccessCount", &access->count) && read_locations(reader, file, access);
}

static bool read_lists(const data_reader *reader, pv_cur *file) {
    uint64_t count;
    if (!pv_u64(file, "cold string hashes", &count) || !pv_need(file, count, 8, "the cold string hashes")) return false;
    for (uint64_t i = 0, hash; i < count; i++)
        if (!pv_u64(file, "cold string hash", &hash) || !pv_mem_add_cold_hash(reader->data, hash)) return false;
    if (!pv_u64(file, "data accesses", &count) || !pv_need(file, count, SMALLEST_ACCESS, "the data accesses"))
        return false;
    for (uint64_t i = 0; i < count; i++)
        if (!read_access(reader, file)) return false;
    return true;
}

bool pv_mem_read_data(pv_cur *file, pv_mem_data *data) {
    data_reader reader = {.data = data, .indexed = pv_names_new(file->ps->ctx)};
    bool ok = read_strings(&reader, file) && read_lists(&reader, file);
    pv_names_free(&reader.indexed);
    return ok;
}

/* The strings, numbered by first use, and then the cold symbols. */
typedef struct string_table {
    pv_string *strings;
    size_t count;
    uint32_t *numbers; /* plus one, by the profile's id */
} string_table;

static void number_string(string_table *table, const pv_mem_data *data, uint64_t id) {
    if (table->numbers[id]) return;
    table->strings[table->count++] = pv_mem_string(data, id);
    table->numbers[id] = (uint32_t)table->count;
}

static bool put_strings(pv_out *out, const pv_mem_data *data, string_table *table) {
    for (size_t i = 0; i < data->accesses.count; i++) {
        const pv_mem_access *access = &data->accesses.items[i];
        if (!access->is_literal) number_string(table, data, access->key);
        for (size_t k = 0; k < access->locations.count; k++)
            number_string(table, data, access->locations.items[k].file);
    }
    size_t cold = data->cold_symbols.all.count;
    for (size_t i = 0; i < cold; i++) table->strings[table->count + i] = data->cold_symbols.all.items[i].text;
    pv_out chunk = pv_out_memory(out->ctx);
    bool ok = pv_put_name_chunk(&chunk, table->strings, table->count + cold, true);
    pv_put_u64(out, table->count);
    pv_put_u64(out, cold);
    pv_put_u64(out, chunk.size);
    pv_put_out(out, &chunk);
    pv_put_zeros(out, pv_pad8(chunk.size));
    pv_out_free(&chunk);
    return ok;
}

static void put_lists(pv_out *out, const pv_mem_data *data, const string_table *table) {
    pv_put_u64(out, data->cold_hashes.all.count);
    for (size_t i = 0; i < data->cold_hashes.all.count; i++) pv_put_u64(out, data->cold_hashes.all.items[i].hash);
    pv_put_u64(out, data->accesses.count);
    for (size_t i = 0; i < data->accesses.count; i++) {
        const pv_mem_access *access = &data->accesses.items[i];
        pv_put_u64(out, access->is_literal ? access->key : table->numbers[access->key] - 1);
        pv_put_uint(out, 1, access->is_literal);
        pv_put_u64(out, access->count);
        pv_put_u64(out, access->locations.count);
        for (size_t k = 0; k < access->locations.count; k++) {
            pv_put_u64(out, table->numbers[access->locations.items[k].file] - 1);
            pv_put_u32(out, access->locations.items[k].line);
        }
    }
}

bool pv_mem_put_data(pv_out *out, const pv_mem_data *data) {
    pv_arena scratch = pv_arena_new(out->ctx);
    size_t count = data->strings.all.count;
    string_table table = {.numbers = pv_arena_zeroed(&scratch, count, sizeof(uint32_t))};
    if (table.numbers)
        table.strings = pv_arena_alloc(&scratch, count + data->cold_symbols.all.count, sizeof(pv_string));
    bool ok = table.strings && put_strings(out, data, &table);
    if (ok) put_lists(out, data, &table);
    pv_arena_free(&scratch);
    return ok && !out->failed;
}
