/* The section's header, schema and summary, and the order of its other parts. */
#include "core/salvage.h"
#include "formats/memprof/data_accesses.h"
#include "formats/memprof/reader.h"
#include "model/memprof_summary.h"

static const char *const offset_names[M_PARTS] = {
    "CallStackPayloadOffset", "RecordPayloadOffset",    "RecordTableOffset",    "FramePayloadOffset",
    "FrameTableOffset",       "CallStackPayloadOffset", "CallStackTableOffset", "DataAccessProfOffset"};

/* What comes before the frames and the records. */
typedef struct section_head {
    pv_place version_place, offset_places[M_PARTS], summary_place;
    uint64_t summary[PV_MEM_SUMMARY_FIELDS];
} section_head;

static bool read_version(pv_mem_reader *reader, pv_cur *file, section_head *head) {
    uint64_t version = 0;
    uint64_t first;
    head->version_place = pv_here(file);
    if (!pv_need(file, 1, 8, "the MemProf header") || !pv_peek(file, 0, 8, &first)) return false;
    if (first < PV_MEM_LEAST_OFFSET && !pv_u64(file, "MemProf version", &version)) return false;
    reader->row = first == 0 ? NULL : pv_mem_version_row(version);
    if (first == 0)
        return pv_fail(reader->ps, PV_R_BAD_FIELD, head->version_place,
                       "the MemProf section starts with 0, expected a version or an offset; was its writer killed?");
    return reader->row || pv_fail(reader->ps, PV_R_UNKNOWN_VERSION, head->version_place,
                                  "MemProf version %" PRIu64 ", expected 0 to %d; is its writer newer than profvet?",
                                  version, PV_NEWEST_MEMPROF_VERSION);
}

static bool read_offsets(pv_mem_reader *reader, pv_cur *file, section_head *head) {
    for (pv_mem_part part = 0; part < M_PARTS; part++) {
        if (!pv_mem_has(reader->row, part)) continue;
        head->offset_places[part] = pv_here(file);
        if (!pv_u64(file, offset_names[part], &reader->offsets[part])) return false;
        if (reader->offsets[part]) PV_MEANS(reader->ps, "that part is at 0x%" PRIx64, reader->offsets[part]);
    }
    return true;
}

static bool read_summary(pv_cur *file, section_head *head) {
    static const char *const names[PV_MEM_SUMMARY_FIELDS] = {"NumContexts",      "NumColdContexts",  "NumHotContexts",
                                                             "MaxColdTotalSize", "MaxWarmTotalSize", "MaxHotTotalSize"};
    uint32_t count;
    head->summary_place = pv_here(file);
    if (!pv_u32(file, "fields in the MemProf summary", &count)) return false;
    if (count < PV_MEM_SUMMARY_FIELDS)
        return pv_fail(file->ps, PV_R_BAD_FIELD, head->summary_place,
                       "the MemProf summary has %" PRIu32 " fields, expected at least 6; it is damaged", count);
    for (size_t i = 0; i < PV_MEM_SUMMARY_FIELDS; i++)
        if (!pv_u64(file, names[i], &head->summary[i])) return false;
    return pv_skip(file, 8 * (uint64_t)(count - PV_MEM_SUMMARY_FIELDS), "further fields of the MemProf summary");
}

static bool read_schema(pv_mem_reader *reader, pv_cur *file) {
    pv_place place = pv_here(file);
    uint64_t count;
    if (!pv_u64(file, "fields in the schema", &count)) return false;
    if (count >= PV_MEM_FIELD_END)
        return pv_fail(reader->ps, PV_R_BAD_FIELD, place,
                       "the MemProf schema has %" PRIu64
                       " fields, expected at most %d; is it damaged, or newer than profvet?",
                       count, PV_MEM_FIELD_END - 1);
    while (reader->schema_size < count) {
        uint64_t tag;
        place = pv_here(file);
        if (!pv_u64(file, "schema tag", &tag)) return false;
        if (tag == 0 || tag >= PV_MEM_FIELD_END || (reader->fields & PV_MEM_BIT(tag)))
            return pv_fail(reader->ps, PV_R_BAD_FIELD, place,
                           "the MemProf schema lists field %" PRIu64 ", expected one of 1 to %d that it has not listed "
                           "yet; is it damaged, or newer than profvet?",
                           tag, PV_MEM_FIELD_END - 1);
        PV_MEANS(reader->ps, "%s", pv_memprof_field_name((pv_memprof_field)tag));
        reader->fields |= PV_MEM_BIT(tag);
        reader->schema[reader->schema_size++] = (uint8_t)tag;
    }
    return true;
}

/* Offsets that pass, and that lie beyond the file, show that it is cut. */
static bool check_offsets(const pv_mem_reader *reader, const section_head *head, uint64_t least, uint64_t end) {
    for (pv_mem_part part = 0; part < M_PARTS; part++) {
        uint64_t offset = reader->offsets[part];
        if (!pv_mem_has(reader->row, part) || (part == M_DATA_ACCESSES && offset == 0)) continue;
        bool is_buckets = part == M_RECORD_BUCKETS || part == M_FRAME_BUCKETS || part == M_STACK_BUCKETS;
        if (offset < least || offset >= end || (is_buckets && offset % 8))
            return pv_fail(reader->ps, PV_R_BAD_OFFSET, head->offset_places[part],
                           "%s is %" PRIu64 ", expected %s from byte %" PRIu64
                           " to the end of the MemProf section; its "
                           "header is damaged",
                           offset_names[part], offset, is_buckets ? "a multiple of 8" : "an offset", least);
        least = offset;
    }
    return true;
}

static void check_release(const pv_mem_reader *reader, pv_place place) {
    pv_release_range readers = pv_mem_readers((pv_mem_target){reader->row, reader->fields});
    uint32_t release = reader->ps->options.llvm_release;
    if (reader->row->version > 0)
        pv_read_only_by(reader->ps, readers.first, readers.last, place, "MemProf version %d", reader->row->version);
    else if (readers.first == reader->row->readers.first && release > readers.first && release < readers.last)
        pv_read_only_by(reader->ps, readers.first, readers.first, place, "the memory profile of release 15");
    else
        pv_read_only_by(reader->ps, readers.first, readers.last, place, "MemProf version 0 with %zu fields",
                        reader->schema_size);
}

static bool read_head(pv_mem_reader *reader, pv_cur *file, uint64_t end, section_head *head) {
    if (!read_version(reader, file, head) || !read_offsets(reader, file, head) ||
        (reader->row->summary && !read_summary(file, head)) || !read_schema(reader, file) ||
        !check_offsets(reader, head, file->offset, end))
        return false;
    check_release(reader, head->version_place);
    reader->memprof->present = reader->memprof->has_section_version = true;
    reader->memprof->section_version = reader->row->version;
    return true;
}

static bool expect_part(const pv_mem_reader *reader, const section_head *head, const pv_cur *file, pv_mem_part part) {
    return reader->offsets[part] == file->offset ||
           pv_fail(reader->ps, PV_R_BAD_OFFSET, head->offset_places[part],
                   "%s is %" PRIu64 ", but the table before it ends at byte %" PRIu64 "; one of them is damaged",
                   offset_names[part], reader->offsets[part], file->offset);
}

static bool read_record_table(pv_mem_reader *reader, pv_cur *file) {
    return pv_mem_read_table(file, reader->offsets[M_RECORD_BUCKETS], &pv_mem_record_table, reader);
}

/* The records come first, and refer to the other tables. So they are checked and listed, and later read again. */
static bool read_tables(pv_mem_reader *reader, const section_head *head, pv_cur *file) {
    pv_cur records = *file;
    reader->only_lists = true;
    if (!read_record_table(reader, file)) return false;
    reader->only_lists = false;
    if (!expect_part(reader, head, file, M_FRAME_CHAINS) ||
        !pv_mem_read_table(file, reader->offsets[M_FRAME_BUCKETS], &pv_mem_frame_table, reader))
        return false;
    if (pv_mem_has(reader->row, M_STACK_CHAINS) &&
        !(expect_part(reader, head, file, M_STACK_CHAINS) &&
          pv_mem_read_table(file, reader->offsets[M_STACK_BUCKETS], &pv_mem_stack_table, reader)))
        return false;
    pv_field_fn on_field = reader->ps->options.on_field;
    reader->ps->options.on_field = NULL;
    bool ok = read_record_table(reader, &records);
    reader->ps->options.on_field = on_field;
    return ok;
}

static bool has_site_of_size(const pv_memprof *memprof, uint64_t size) {
    for (size_t i = 0; size && i < memprof->records.count; i++)
        for (size_t k = 0; k < memprof->records.items[i].allocations.count; k++)
            if (pv_mem_block_value(memprof->records.items[i].allocations.items[k].block, PV_MEM_TOTAL_SIZE) == size)
                return true;
    return size == 0;
}

/* llvm-profdata has options for what counts as cold or hot, so this checks only what holds under all of them. */
static bool audit_summary(const pv_mem_reader *reader, const section_head *head) {
    enum { CONTEXTS, COLD, HOT, FIRST_SIZE };
    const uint64_t *stored = head->summary;
    pv_memprof_summary summary;
    if (!pv_mem_summarize(reader->memprof, &summary)) return false;
    if (stored[CONTEXTS] != summary.contexts || pv_add_sat(stored[COLD], stored[HOT]) > summary.contexts) {
        pv_flag(reader->ps, PV_R_SUMMARY_MISMATCH, head->summary_place,
                "the MemProf summary has %" PRIu64 " contexts, %" PRIu64 " cold and %" PRIu64
                " hot, but the records have %" PRIu64 " in all; it or a stack is damaged",
                stored[CONTEXTS], stored[COLD], stored[HOT], summary.contexts);
        return true;
    }
    for (size_t i = FIRST_SIZE; i < PV_MEM_SUMMARY_FIELDS && (reader->fields & PV_MEM_BIT(PV_MEM_TOTAL_SIZE)); i++)
        if (!has_site_of_size(reader->memprof, stored[i]))
            pv_flag(reader->ps, PV_R_SUMMARY_MISMATCH, pv_offset_place(head->summary_place.position + 4 + (8 * i)),
                    "the MemProf summary has a largest size of %" PRIu64
                    ", which no allocation site has; one of them is damaged",
                    stored[i]);
    return true;
}

static void free_reader(pv_mem_reader *reader) {
    pv_context *ctx = reader->ps->ctx;
    PV_VEC_FREE(ctx, &reader->frame_keys.all);
    PV_VEC_FREE(ctx, &reader->stack_keys.all);
    pv_map_free(ctx, &reader->frame_keys.by_key);
    pv_map_free(ctx, &reader->stack_keys.by_key);
    PV_VEC_FREE(ctx, &reader->frame_array);
    PV_VEC_FREE(ctx, &reader->stack);
}

bool pv_mem_read_section(pv_cur *file, uint64_t end, pv_memprof *memprof) {
    pv_mem_reader reader = {.ps = file->ps, .memprof = memprof};
    section_head head = {0};
    bool ok =
        read_head(&reader, file, end, &head) &&
        (pv_mem_has(reader.row, M_RADIX_ARRAY) ? pv_mem_read_arrays(&reader, file) && read_record_table(&reader, file)
                                               : read_tables(&reader, &head, file)) &&
        (!reader.offsets[M_DATA_ACCESSES] ||
         (expect_part(&reader, &head, file, M_DATA_ACCESSES) && pv_mem_read_data(file, &memprof->data))) &&
        (!file->ps->options.audit || !reader.row->summary || audit_summary(&reader, &head));
    free_reader(&reader);
    return ok;
}

/* Takes what the file has of the chains between two offsets. */
static bool salvage_table(pv_mem_reader *reader, const pv_cur *file, uint64_t start, uint64_t end,
                          const pv_mem_table *table) {
    pv_parse *ps = reader->ps;
    pv_cur rest;
    pv_cur chains;
    if (end > ps->file_size)
        pv_dropped(ps, pv_offset_place(ps->file_size), "%s is cut off, so an unknown number of its items is lost",
                   table->name);
    return !pv_ahead(file, start - file->offset, &rest) ||
           (pv_take(&rest, pv_min(end - start, pv_left(&rest)), 1, table->name, &chains) &&
            pv_mem_salvage_table(chains, table, reader));
}

static bool salvage_records(pv_mem_reader *reader, pv_cur file) {
    const uint64_t *at = reader->offsets;
    if (pv_mem_has(reader->row, M_RADIX_ARRAY)) {
        if (!pv_mem_read_arrays(reader, &file)) return false;
    } else if (!salvage_table(reader, &file, at[M_FRAME_CHAINS], at[M_FRAME_BUCKETS], &pv_mem_frame_table) ||
               (at[M_STACK_CHAINS] &&
                !salvage_table(reader, &file, at[M_STACK_CHAINS], at[M_STACK_BUCKETS], &pv_mem_stack_table))) {
        return false;
    }
    return salvage_table(reader, &file, file.offset, at[M_RECORD_BUCKETS], &pv_mem_record_table);
}

static bool salvage_data(const pv_mem_reader *reader, const pv_cur *file) {
    pv_parse *ps = reader->ps;
    uint64_t offset = reader->offsets[M_DATA_ACCESSES];
    pv_cur part;
    if (!offset || (pv_ahead(file, offset - file->offset, &part) && pv_mem_read_data(&part, &reader->memprof->data)))
        return true;
    pv_mem_data_free(&reader->memprof->data);
    pv_mem_data_init(&reader->memprof->data, ps->ctx);
    if (!pv_survives(ps)) return false;
    pv_dropped(ps, pv_offset_place(pv_min(offset, ps->file_size)), "dropped the data accesses, which are not whole");
    return true;
}

bool pv_mem_salvage_section(pv_cur file, uint64_t end, pv_memprof *memprof) {
    pv_parse *ps = file.ps;
    pv_mem_reader reader = {.ps = ps, .memprof = memprof};
    section_head head = {0};
    bool has_head = read_head(&reader, &file, end, &head);
    if (!(has_head && salvage_records(&reader, file)) && pv_survives(ps))
        pv_dropped(ps, head.version_place, "dropped the %s (%s)",
                   has_head ? "records of the memory profile" : "memory profile", pv_last_fault(ps));
    free_reader(&reader);
    if (!pv_survives(ps) || (has_head && !salvage_data(&reader, &file))) return false;
    /* An empty section would let a compiler go on without a word. */
    if (pv_memprof_is_empty(memprof) && ps->ctx->finding_counts[PV_R_SALVAGED]) memprof->present = false;
    return true;
}
