#include "api/format_table.h"

#include "api/transfer_damage.h"
#include "core/lines.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/memprof_raw/entry_points.h"
#include "formats/memprof_yaml/entry_points.h"
#include "formats/sample/entry_points.h"

/* Formats are tried in this order. Instrumentation text goes before sample text: a function's name may look like a
 * sample profile's first line, but a hash on the next line rules that out. */
static const pv_format_row rows[] = {
    {PV_RAW, PV_INSTR, "raw", false, pv_raw_sniff, .read_instr = pv_raw_read, .write_instr = pv_raw_write},
    {PV_INDEXED, PV_INSTR, "indexed", false, pv_indexed_sniff, .read_both = pv_indexed_read,
     .write_both = pv_indexed_write},
    {PV_INSTR_TEXT, PV_INSTR, "text", true, pv_instr_text_sniff, .read_instr = pv_instr_text_read,
     .write_instr = pv_instr_text_write},
    {PV_SAMPLE_TEXT, PV_SAMPLE, "text", true, pv_sample_text_sniff, .read_sample = pv_sample_text_read,
     .write_sample = pv_sample_text_write},
    {PV_SAMPLE_BINARY, PV_SAMPLE, "binary", false, pv_sample_binary_sniff, .read_sample = pv_sample_binary_read,
     .write_sample = pv_sample_binary_write},
    {PV_SAMPLE_COMPACT, PV_SAMPLE, "compbinary", false, pv_sample_compact_sniff, .read_sample = pv_sample_compact_read,
     .write_sample = pv_sample_compact_write},
    {PV_SAMPLE_EXTBINARY, PV_SAMPLE, "extbinary", false, pv_sample_extbinary_sniff,
     .read_sample = pv_sample_extbinary_read, .write_sample = pv_sample_extbinary_write},
    {PV_SAMPLE_GCOV, PV_SAMPLE, "gcov", false, pv_sample_gcov_sniff, .read_sample = pv_sample_gcov_read,
     .write_sample = pv_sample_gcov_write},
    {PV_MEMPROF_RAW, PV_MEMPROF, "memprof-raw", false, pv_memprof_raw_sniff, .read_memprof = pv_memprof_raw_read,
     .write_memprof = pv_memprof_raw_write},
    {PV_MEMPROF_YAML, PV_MEMPROF, "yaml", true, pv_memprof_yaml_sniff, .read_memprof = pv_memprof_yaml_read,
     .write_memprof = pv_memprof_yaml_write},
};

#define MEMORY_REPORT "the memory profiler's text report, not a profile; use clang 14 or later, without print_text=1"

/* Files that are taken for profiles by mistake, or that are profiles we do not read. */
static const struct lookalike {
    const char *start;
    pv_rule rule;
    const char *what;
} lookalikes[] = {
    {"CTXP", PV_R_UNSUPPORTED_FORMAT, "a contextual profile, which profvet does not read"},
    {"\x1f\x8b", PV_R_UNKNOWN_FORMAT, "a gzip file, not a profile; unpack it first"},
    {"\x28\xb5\x2f\xfd", PV_R_UNKNOWN_FORMAT, "a zstd file, not a profile; unpack it first"},
    {"PK\3\4", PV_R_UNKNOWN_FORMAT, "a zip archive, not a profile; unpack it first"},
    {"Recorded MIBs", PV_R_UNKNOWN_FORMAT, MEMORY_REPORT},
    {"Live on exit:", PV_R_UNKNOWN_FORMAT, MEMORY_REPORT},
    {"Memory allocation stack id", PV_R_UNKNOWN_FORMAT, MEMORY_REPORT},
    {"MIB:", PV_R_UNKNOWN_FORMAT, MEMORY_REPORT},
    {"PERFILE2", PV_R_UNKNOWN_FORMAT, "perf's data, not a profile; llvm-profgen makes one from it"},
    {"version https://git-lfs.", PV_R_UNKNOWN_FORMAT, "a Git LFS pointer, not the profile; run git lfs pull"},
};

/* The first bytes of each binary format. */
static const char magics[][PV_MAGIC_SIZE + 1] = {"\x81rforpl\xff",
                                                 "\x81Rforpl\xff",
                                                 "\xfflprofr\x81",
                                                 "\xfflprofR\x81",
                                                 "\xfflprofi\x81",
                                                 PV_MEMPROF_RAW_MAGIC,
                                                 "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8",
                                                 "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8",
                                                 "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8",
                                                 "adcg*704",
                                                 "adcg\1\0\0\0",
                                                 "adcg\2\0\0\0"};

static pv_string magic_at(size_t index) { return (pv_string){magics[index], PV_MAGIC_SIZE}; }

size_t pv_find_magic(pv_string bytes) {
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < PV_COUNT_OF(magics); i++) first = (size_t)pv_min(first, pv_str_find(bytes, magic_at(i)));
    return first;
}

const pv_format_row *pv_format_row_of(pv_format format) {
    for (size_t i = 0; i < PV_COUNT_OF(rows); i++)
        if (rows[i].format == format) return &rows[i];
    return NULL;
}

const char *pv_format_name(pv_format format) {
    const pv_format_row *row = pv_format_row_of(format);
    return row ? row->name : "unknown";
}

pv_family pv_format_family(pv_format format) {
    const pv_format_row *row = pv_format_row_of(format);
    return row ? row->family : PV_ANY_FAMILY;
}

static const pv_format_row *sniff(const pv_cur *file, bool text) {
    for (size_t i = 0; i < PV_COUNT_OF(rows); i++)
        if (rows[i].is_text == text && rows[i].sniff(file)) return &rows[i];
    return NULL;
}

const pv_format_row *pv_sniff_binary(const pv_cur *file) { return sniff(file, false); }

/* For a file with no binary format's magic number. Reports it and returns false if it is empty, cut off in a magic
 * number, or in a wide encoding. */
static bool may_be_text(const pv_cur *file) {
    pv_parse *ps = file->ps;
    pv_string bytes = pv_unread(file);
    pv_place start = pv_here(file);
    if (bytes.size == 0)
        return pv_fail(ps, PV_R_EMPTY_FILE, start,
                       "the file is empty (0 bytes); was the process killed before it wrote anything?");
    for (size_t i = 0; i < PV_COUNT_OF(magics); i++)
        if (pv_str_starts(magic_at(i), bytes))
            return pv_fail(ps, PV_R_TRUNCATED, pv_offset_place(bytes.size),
                           "cut off in the magic number, after %zu byte%s; was the process killed?", bytes.size,
                           pv_plural(bytes.size));
    const char *encoding = pv_wide_encoding(bytes);
    if (encoding && !pv_flag_transfer_damage(file, NULL))
        pv_flag(ps, PV_R_TEXT_ENCODING, start, "the file is %s text, which no LLVM tool reads; save it as UTF-8",
                encoding);
    return !encoding;
}

static bool is_binary(pv_string start) {
    for (size_t i = 0; i < start.size; i++)
        if (pv_str_at(start, i) < '\t') return true;
    return false;
}

static void report_unknown(const pv_cur *file) {
    pv_string bytes = pv_unread(file);
    for (size_t i = 0; i < PV_COUNT_OF(lookalikes); i++) {
        if (!pv_str_starts(bytes, pv_str(lookalikes[i].start))) continue;
        pv_flag(file->ps, lookalikes[i].rule, pv_here(file), "this is %s", lookalikes[i].what);
        return;
    }
    pv_container container = pv_container_of(bytes.data, bytes.size);
    if (container) {
        pv_flag(file->ps, PV_R_UNKNOWN_FORMAT, pv_here(file), "this is a binary (%s), not a profile",
                pv_container_name(container));
        return;
    }
    if (pv_flag_transfer_damage(file, NULL) || pv_flag_other_yaml(file)) return;
    pv_lines lines;
    if (is_binary(pv_str_head(bytes, 64))) {
        uint64_t start = 0;
        bool zeros = pv_peek(file, 0, 8, &start) && start == 0;
        pv_flag(file->ps, PV_R_UNKNOWN_FORMAT, pv_here(file), "the file starts with %s",
                zeros ? "zeros; was it sized but never written?" : "no profile's magic number, and is not text");
    } else if (pv_lines_open(file, &lines)) {
        while (pv_next_line(&lines) && (pv_str_trim(lines.text).size == 0 || pv_str_at(lines.text, 0) == '#')) {}
        pv_flag(file->ps, PV_R_UNKNOWN_FORMAT, pv_line_place(&lines),
                "found \"%.*s\", expected a directive, a name with a hash on the next line, or a sample profile's "
                "NAME:TOTAL:HEAD; is this a profile?",
                PV_QUOTE(lines.text));
    }
}

const pv_format_row *pv_detect_format(const pv_cur *file) {
    const pv_format_row *row = pv_sniff_binary(file);
    if (!row && !may_be_text(file)) return NULL;
    bool looks_binary = row || (is_binary(pv_str_head(pv_unread(file), 8)) && pv_str_has(pv_unread(file), '\0'));
    if (!looks_binary) row = sniff(file, true);
    if (!row) report_unknown(file);
    return row && !pv_flag_transfer_damage(file, row) ? row : NULL;
}
