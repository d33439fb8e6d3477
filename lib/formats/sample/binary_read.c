/* The two formats without sections: binary and compact binary. */
#include "formats/sample/binary_salvage.h"
#include "formats/sample/entry_points.h"

bool pv_sample_binary_sniff(const pv_cur *file) { return pv_starts_with_magic(file, PV_BINARY_MAGIC); }
bool pv_sample_compact_sniff(const pv_cur *file) { return pv_starts_with_magic(file, PV_COMPACT_MAGIC); }

static bool check_whole(pv_part_reader *r) {
    return pv_builder_settle(&r->b) && pv_check_summary(&r->b, false, r->summary_place);
}

/* Five zero bytes read as a function, and this format has no offset table to contradict them. One such function can be
 * real; more, or one that the summary does not count, mean an unfinished write. */
static bool check_tail(pv_part_reader *r, uint64_t zeros_at) {
    const pv_stored_function *last = r->stored.count ? &r->stored.items[r->stored.count - 1] : NULL;
    if (!last || last->offset < zeros_at || (!last->repeated && r->b.records == r->b.sample->stored_summary->functions))
        return true;
    return pv_fail(r->ps, PV_R_TRUNCATED, pv_offset_place(zeros_at),
                   "from here to its end the file holds only zeros, expected functions; was the write interrupted?");
}

static bool is_text(pv_string bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (pv_str_at(bytes, i) < '\t') return false;
    return true;
}

/* Only the summary says where the functions end. It may be wrong, so any that follow are read too. */
static bool read_plain_functions(pv_part_reader *r, pv_cur *file) {
    if (!pv_read_functions(r, file, 0, r->b.sample->stored_summary->functions)) return false;
    return is_text(pv_unread(file)) ? pv_expect_end(file) : pv_read_functions(r, file, 0, UINT64_MAX);
}

static bool read_front(pv_part_reader *r, pv_cur *file, pv_string magic, pv_name_encoding encoding) {
    return pv_read_magic_and_version(file, magic, PV_SAMPLE_VERSION) && pv_read_summary(r, file) &&
           pv_read_name_table(r, file, encoding);
}

bool pv_sample_binary_read(pv_cur *file, pv_sample *out) {
    *file = pv_trusted_part(file);
    uint64_t zeros_at = file->offset + pv_left(file) - pv_trailing_zeros(file);
    pv_part_reader r;
    pv_part_reader_init(&r, file->ps, out);
    bool ok = read_front(&r, file, PV_BINARY_MAGIC, PV_NAMES_AS_TEXT);
    if (ok && !read_plain_functions(&r, file)) ok = pv_go_on_without(&r.b, PV_LATER_FUNCTIONS);
    return pv_part_reader_finish(&r, ok && check_tail(&r, zeros_at) && check_whole(&r));
}

static bool read_compact_functions(pv_part_reader *r, pv_cur *file) {
    pv_place place = pv_here(file);
    uint64_t table_at;
    pv_cur functions;
    if (!pv_u64(file, "offset of the offset table", &table_at)) return false;
    if (table_at == PV_UNFINISHED_COMPACT && !pv_salvaging(r->ps))
        return pv_fail(r->ps, PV_R_UNFINISHED_FILE, place,
                       "the file is unfinished: the place of its offset table, which its writer fills in last, is "
                       "missing; was llvm-profdata killed, or the disk full?");
    uint64_t promised = r->b.sample->stored_summary->functions;
    if (table_at >= file->offset && table_at - file->offset <= pv_left(file))
        return pv_take(file, table_at - file->offset, 1, "the functions", &functions) &&
               pv_read_functions(r, &functions, 0, pv_salvaging(r->ps) ? promised : UINT64_MAX);

    /* The file was cut or the offset is damaged. Reading on tells which, and keeps the functions that are whole. */
    uint64_t first = file->offset;
    if (!pv_read_functions(r, file, 0, promised)) return false;
    if (pv_at_end(file) || pv_salvaging(r->ps)) return true;
    return pv_fail(r->ps, PV_R_BAD_OFFSET, place,
                   "the offset table is said to be at byte %" PRIu64 ", expected %" PRIu64 " to %" PRIu64
                   "; the header is damaged",
                   table_at, first, r->ps->file_size);
}

static bool read_compact_rest(pv_part_reader *r, pv_cur *file) {
    bool complete = read_compact_functions(r, file);
    if (!pv_salvaging(r->ps)) return complete && pv_read_offset_table(r, file) && pv_expect_end(file);
    return (complete || pv_go_on_without(&r->b, PV_LATER_FUNCTIONS)) && pv_keep_confirmed(r, file, complete);
}

bool pv_sample_compact_read(pv_cur *file, pv_sample *out) {
    *file = pv_trusted_part(file);
    pv_part_reader r;
    pv_part_reader_init(&r, file->ps, out);
    pv_read_only_by(file->ps, PV_SINCE_COMPACT, PV_LAST_WITH_COMPACT, pv_here(file), "compact binary");
    bool ok = read_front(&r, file, PV_COMPACT_MAGIC, PV_NAMES_AS_ULEB) && read_compact_rest(&r, file);
    return pv_part_reader_finish(&r, ok && check_whole(&r));
}
