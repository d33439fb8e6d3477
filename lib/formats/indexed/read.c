/* An indexed file: its header, and the sections around the table of functions. */
#include "core/salvage.h"
#include "core/str.h"
#include "formats/indexed/reader.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/memprof/section.h"
#include "formats/versions/front_end_hashes.h"
#include "formats/versions/llvm_releases.h"

enum { FIRST_OFFSET_FIELD = 32 };

static const char *const offset_names[I_SECTIONS] = {"HashOffset", "MemProfOffset", "BinaryIdOffset",
                                                     "TemporalProfTracesOffset", "VTableNamesOffset"};

typedef struct indexed_header {
    const pv_indexed_version *row;
    uint64_t flags;
    uint64_t offsets[I_SECTIONS];
    pv_record_set summaries;
    pv_memprof *memprof; /* takes that section */
} indexed_header;

bool pv_indexed_sniff(const pv_cur *file) {
    uint64_t magic;
    return pv_peek(file, 0, 8, &magic) && magic == PV_INDEXED_MAGIC;
}

static pv_place offset_place(pv_indexed_section section) {
    return pv_offset_place(FIRST_OFFSET_FIELD + (8 * (uint64_t)section));
}

static bool read_version(pv_cur *file, indexed_header *header) {
    pv_parse *ps = file->ps;
    uint64_t magic;
    uint32_t version;
    if (!pv_need(file, 2, 8, "the header") || !pv_u64(file, "Magic", &magic)) return false;
    PV_MEANS(ps, "indexed profile");
    pv_place place = pv_here(file);
    if (!pv_read_version_word(file, &version, &header->flags)) return false;
    header->row = pv_indexed_version_row(version);
    if (!header->row)
        return pv_fail(ps, PV_R_UNKNOWN_VERSION, place, "indexed version %" PRIu32 ", expected %d to %d; %s", version,
                       PV_OLDEST_INDEXED, PV_NEWEST_INDEXED,
                       version ? "is its writer newer than profvet?" : "the header is damaged");
    pv_read_only_by(ps, pv_releases_of_indexed(version).first, PV_EVERY_LATER_RELEASE, place,
                    "indexed version %" PRIu32, version);
    return pv_check_flags(ps, header->flags, place);
}

static bool flag_matches_section(pv_parse *ps, const indexed_header *header, uint64_t flag,
                                 pv_indexed_section section) {
    bool flagged = header->flags & flag;
    if (flagged == (header->offsets[section] != 0)) return true;
    return pv_fail(ps, PV_R_BAD_OFFSET,
                   pv_indexed_has(header->row, section) ? offset_place(section) : pv_offset_place(8),
                   "%s is %" PRIu64 ", but the section's flag is %s; the header is damaged", offset_names[section],
                   header->offsets[section], flagged ? "set" : "clear");
}

static bool read_header(pv_cur *file, indexed_header *header) {
    uint64_t unused;
    uint64_t hash_type;
    if (!read_version(file, header) || !pv_need(file, 2 + (uint64_t)header->row->sections, 8, "the header") ||
        !pv_u64(file, header->row->summary ? "unused" : "MaxFunctionCount", &unused))
        return false;
    pv_place place = pv_here(file);
    if (!pv_u64(file, "HashType", &hash_type)) return false;
    if (hash_type != 0)
        return pv_fail(file->ps, PV_R_BAD_FIELD, place,
                       "the hash type is %" PRIu64 ", expected 0 (MD5); the header is damaged", hash_type);
    PV_MEANS(file->ps, "MD5");
    for (pv_indexed_section section = 0; pv_indexed_has(header->row, section); section++) {
        if (!pv_u64(file, offset_names[section], &header->offsets[section])) return false;
        if (header->offsets[section]) PV_MEANS(file->ps, "the section is at 0x%" PRIx64, header->offsets[section]);
        else PV_MEANS(file->ps, "there is no such section");
    }
    if (header->row->summary) header->summaries = header->flags & PV_INSTR_CONTEXT_SENSITIVE ? 2 : 1;
    return true;
}

/* llvm-profdata leaves zeros for the offsets and the summaries, writes all else, and fills them in last, in that order.
 * Zeros that run on into the functions have another cause. Moves `file` past the summaries. */
static bool is_unfinished(pv_cur *file, const indexed_header *header) {
    enum { SUMMARY_SIZE = 8 * (2 + PV_SUM_FIELDS + (3 * 16)) };
    uint64_t size = pv_min(pv_left(file), (uint64_t)header->summaries * SUMMARY_SIZE);
    uint64_t word;
    if (size < 8) return false;
    for (uint64_t at = 0; at + 8 <= size && pv_peek(file, at, 8, &word); at += 8)
        if (word) return false;
    bool plausible = pv_peek(file, size, 2, &word) ? word != 0 : header->offsets[I_BUCKETS] == 0;
    return plausible && pv_skip(file, size, "room for the summary");
}

static bool read_summaries(pv_cur *file, const indexed_header *header, pv_stored_summary *summaries) {
    pv_place place = header->offsets[I_BUCKETS] ? pv_here(file) : offset_place(I_BUCKETS);
    if (is_unfinished(file, header))
        return pv_salvaging(file->ps) ||
               pv_fail(
                   file->ps, PV_R_UNFINISHED_FILE, place,
                   "the file is unfinished: its %s still zero, and its writer fills that in last; was llvm-profdata "
                   "killed, or the disk full?",
                   header->offsets[I_BUCKETS] ? "summary is" : "header is");
    if (!flag_matches_section(file->ps, header, PV_INSTR_MEMPROF, I_MEMPROF) ||
        !flag_matches_section(file->ps, header, PV_INSTR_TEMPORAL, I_TRACES))
        return false;
    for (pv_record_set set = 0; set < header->summaries; set++)
        if (!pv_indexed_read_summary(file, &summaries[set])) return false;
    return true;
}

/* Tells a cut file from a damaged offset: in a cut file, the header's later offsets agree with this one. */
static bool check_buckets_offset(const pv_cur *file, const indexed_header *header) {
    pv_parse *ps = file->ps;
    uint64_t offset = header->offsets[I_BUCKETS];
    bool before_ids = !pv_indexed_has(header->row, I_BINARY_IDS) || offset < header->offsets[I_BINARY_IDS];
    if (offset < file->offset || offset % 8 != 0 || !before_ids)
        return pv_fail(ps, PV_R_BAD_OFFSET, offset_place(I_BUCKETS),
                       "HashOffset is %" PRIu64 ", expected a multiple of 8 between byte %" PRIu64
                       " and the later sections, in a file of %" PRIu64 " bytes; the header is damaged",
                       offset, file->offset, ps->file_size);
    if (offset <= ps->file_size) return true;
    return pv_fail(ps, PV_R_TRUNCATED, pv_offset_place(ps->file_size),
                   "cut off in the functions: %" PRIu64 " of more than %" PRIu64
                   " bytes; was the write or the copy interrupted?",
                   ps->file_size, offset);
}

static bool expect_section(const pv_cur *file, const indexed_header *header, pv_indexed_section section) {
    if (header->offsets[section] == file->offset) return true;
    return pv_fail(file->ps, PV_R_BAD_OFFSET, offset_place(section),
                   "%s is %" PRIu64 ", but the section before it ends at byte %" PRIu64 "; one of them is damaged",
                   offset_names[section], header->offsets[section], file->offset);
}

/* Where the MemProf section should end, as far as the header tells. */
static uint64_t end_of_memprof(const indexed_header *header) {
    uint64_t next = header->offsets[I_BINARY_IDS];
    return next > header->offsets[I_MEMPROF] ? next : UINT64_MAX;
}

static bool read_memprof(pv_cur *file, const indexed_header *header) {
    return !header->offsets[I_MEMPROF] || (expect_section(file, header, I_MEMPROF) &&
                                           pv_mem_read_section(file, end_of_memprof(header), header->memprof));
}

static bool read_binary_ids(pv_cur *file, const indexed_header *header, pv_instr *instr) {
    uint64_t size;
    pv_cur section;
    bool padded;
    if (!expect_section(file, header, I_BINARY_IDS) || !pv_u64(file, "the size of the binary IDs", &size) ||
        !pv_take(file, size, 1, "the binary IDs", &section) ||
        !pv_read_binary_ids(section, &instr->binary_ids, &padded))
        return false;
    return padded || pv_fail(file->ps, PV_R_BAD_FIELD, pv_here(&section),
                             "the binary IDs are not padded to 8; their size is damaged");
}

/* For some months before release 19, the writer put these bytes in place of the names. */
static bool read_names_or_placeholder(pv_cur section, pv_instr *instr) {
    if (pv_str_equal(pv_unread(&section), PV_LITERAL("VTableNames")))
        return pv_skip(&section, pv_left(&section), "a placeholder for the vtable names");
    return pv_read_name_chunks(section, &instr->vtable_names);
}

static bool read_vtable_names(pv_cur *file, const indexed_header *header, pv_instr *instr) {
    uint64_t size;
    pv_cur section;
    return expect_section(file, header, I_VTABLE_NAMES) && pv_u64(file, "the size of the vtable names", &size) &&
           pv_take(file, size, 1, "the vtable names section", &section) && read_names_or_placeholder(section, instr) &&
           pv_skip(file, pv_pad8(size), "the vtable names' padding");
}

static bool read_traces(pv_cur *file, const indexed_header *header, pv_instr *instr) {
    uint64_t count;
    if (!expect_section(file, header, I_TRACES) || !pv_u64(file, "the number of traces", &count) ||
        !pv_u64(file, "the number of traces seen", &instr->traces_seen) || !pv_need(file, count, 16, "the traces"))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        pv_instr_trace trace;
        uint64_t length;
        if (!pv_u64(file, "a trace's weight", &trace.weight) || !pv_u64(file, "a trace's length", &length) ||
            !pv_uint_array(file, length, 8, "a trace's name hash", &instr->arena, &trace.name_hashes))
            return false;
        trace.length = (size_t)length;
        if (!PV_PUSH(instr->ctx, &instr->traces, trace)) return false;
    }
    return true;
}

static bool read_later_sections(pv_cur *file, const indexed_header *header, pv_instr *instr) {
    return (!pv_indexed_has(header->row, I_BINARY_IDS) || read_binary_ids(file, header, instr)) &&
           (!pv_indexed_has(header->row, I_VTABLE_NAMES) || read_vtable_names(file, header, instr)) &&
           (!header->offsets[I_TRACES] || read_traces(file, header, instr)) && pv_expect_end(file);
}

static bool salvage_memprof(const pv_cur *file, const indexed_header *header) {
    pv_cur section;
    if (!header->offsets[I_MEMPROF]) return true;
    if (pv_ahead(file, header->offsets[I_MEMPROF] - file->offset, &section))
        return pv_mem_salvage_section(section, end_of_memprof(header), header->memprof);
    pv_dropped(file->ps, pv_offset_place(file->ps->file_size), "lost the memory profile");
    return true;
}

static bool salvage_later_sections(const pv_cur *file, const indexed_header *header, pv_instr *instr) {
    if (!pv_indexed_has(header->row, I_BINARY_IDS)) return true;
    pv_cur sections;
    if (!pv_ahead(file, header->offsets[I_BINARY_IDS] - file->offset, &sections)) {
        pv_dropped(file->ps, pv_offset_place(file->ps->file_size),
                   "lost the sections after the functions: any binary "
                   "IDs, vtable names and traces");
    } else if (!read_later_sections(&sections, header, instr)) {
        if (!pv_survives(file->ps)) return false;
        pv_dropped(file->ps, pv_here(&sections),
                   "dropped what follows from here, among the sections after the "
                   "functions (%s)",
                   pv_last_fault(file->ps));
    }
    return true;
}

static bool salvage_body(const pv_cur *file, const indexed_header *header, pv_instr *instr) {
    pv_cur rest = *file;
    pv_cur chains = *file;
    uint64_t size = header->offsets[I_BUCKETS] - file->offset;
    if (!check_buckets_offset(file, header))
        pv_dropped(file->ps, pv_offset_place(file->ps->file_size),
                   "the table of functions does not end where the header says, so an unknown number of them is lost");
    else if (!pv_take(&rest, size, 1, "the table of functions", &chains)) return false;
    return pv_indexed_salvage_table(chains, header->row, instr) && salvage_memprof(file, header) &&
           salvage_later_sections(file, header, instr);
}

static bool read_body(pv_cur *file, const indexed_header *header, pv_instr *instr) {
    if (pv_salvaging(file->ps)) return salvage_body(file, header, instr);
    pv_cur chains = *file;
    if (check_buckets_offset(file, header) &&
        pv_indexed_read_table(file, header->row, header->offsets[I_BUCKETS], instr))
        return read_memprof(file, header) && read_later_sections(file, header, instr);
    if (pv_explaining(file->ps) && file->ps->ctx->finding_counts[PV_R_TRUNCATED])
        pv_indexed_explain_chains(chains, header->row, header->offsets[I_BUCKETS], instr);
    return false;
}

bool pv_indexed_read(pv_cur *file, pv_instr *instr, pv_memprof *memprof) {
    indexed_header header = {.memprof = memprof};
    if (!read_header(file, &header)) return false;
    instr->flags = header.flags & ~PV_INSTR_DEBUG_INFO;

    pv_stored_summary summaries[2];
    if (!read_summaries(file, &header, summaries) || !read_body(file, &header, instr)) return false;
    pv_note_origin(instr, 0, (pv_origin){.newest_read = header.row->version, .hashes = header.row->hashes});
    for (pv_record_set set = 0; file->ps->options.audit && set < header.summaries; set++)
        if (!pv_indexed_audit_summary(file->ps, instr, set, &summaries[set])) return false;
    return true;
}
