/* A function's allocation sites and call sites. */
#include "formats/memprof/reader.h"

enum { SMALLEST_STACK = 4 };

static bool read_block(const pv_mem_reader *reader, pv_cur *data, pv_memprof_block *block) {
    for (size_t i = 0; i < reader->schema_size; i++) {
        unsigned field = reader->schema[i];
        if (!pv_uint(data, pv_mem_field_width(field), pv_memprof_field_name(field), &block->values[field]))
            return false;
    }
    return true;
}

/* In the two that follow, `record` is NULL while the reader only lists. */
static bool read_allocations(pv_mem_reader *reader, pv_cur *data, pv_mem_record *record) {
    pv_memprof_block block = {.fields = reader->fields};
    uint64_t count;
    if (!pv_u64(data, "allocation sites", &count) ||
        !pv_need(data, count, SMALLEST_STACK + pv_mem_fields_size(reader->fields), "the list of allocation sites"))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t stack;
        if (!pv_mem_read_stack(reader, data, &stack) || !read_block(reader, data, &block)) return false;
        if (!record) continue;
        const pv_mem_block *stored = pv_mem_add_block(reader->memprof, &block);
        if (!stored || !pv_mem_add_allocation(reader->memprof, record, stack, stored)) return false;
    }
    return true;
}

static bool read_call_sites(pv_mem_reader *reader, pv_cur *data, pv_mem_record *record) {
    uint64_t count;
    if (!pv_u64(data, "call sites", &count) || !pv_need(data, count, SMALLEST_STACK, "the list of call sites"))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t stack;
        uint64_t callee_count = 0;
        uint64_t *callees = NULL;
        if (!pv_mem_read_stack(reader, data, &stack) ||
            (reader->row->callees && !pv_u64(data, "callees", &callee_count)) ||
            (callee_count && !pv_uint_array(data, callee_count, 8, "callee's GUID", &reader->ps->scratch, &callees)) ||
            (record && !pv_mem_add_call_site(reader->memprof, record, stack, callees, (size_t)callee_count)))
            return false;
    }
    return true;
}

static bool read_sites(pv_mem_reader *reader, pv_cur *data, pv_mem_record *record) {
    return read_allocations(reader, data, record) && read_call_sites(reader, data, record) && pv_expect_end(data);
}

static bool read_record(void *user, uint64_t guid, pv_cur *data, pv_place place) {
    pv_mem_reader *reader = user;
    if (reader->only_lists) return read_sites(reader, data, NULL);
    if (pv_mem_find_record(reader->memprof, guid))
        return pv_fail(reader->ps, PV_R_LOOKUP_TABLE, place,
                       "the GUID 0x%016" PRIx64 " has a second record, which a compiler would never reach", guid);
    pv_mem_record *record = pv_mem_record_of(reader->memprof, guid);
    if (!record) return false;
    if (read_sites(reader, data, record)) return true;
    pv_mem_drop_last_record(reader->memprof);
    return false;
}

const pv_mem_table pv_mem_record_table = {"the table of MemProf records", "GUID", true, read_record};
