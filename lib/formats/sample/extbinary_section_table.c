#include "formats/sample/extbinary_section_table.h"

#include "core/zlib_stream.h"
#include "formats/sample/binary_salvage.h"

#include <stdio.h>

typedef struct section_kind {
    uint64_t type;
    const char *name;
    unsigned step; /* LLVM reads in table order, so steps must not fall; 0 for a section that can stand anywhere */
} section_kind;

static const section_kind kinds[] = {
    {PV_SECTION_SUMMARY, "the summary section", 1},        {PV_SECTION_NAMES, "the names section", 2},
    {PV_SECTION_CONTEXTS, "the context table section", 3}, {PV_SECTION_OFFSETS, "the offset table section", 4},
    {PV_SECTION_PROFILES, "the profiles section", 4},      {PV_SECTION_METADATA, "the metadata section", 5},
    {PV_SECTION_SYMBOLS, "the symbol list section", 0},
};

static const struct section_flag {
    uint64_t type; /* 0 for any */
    uint64_t bit;
    const char *name;
    bool supported;
} known_flags[] = {
    {0, PV_FLAG_COMPRESSED, "compressed", true},
    {0, PV_FLAG_FLAT, "flat", true},
    {PV_SECTION_SUMMARY, PV_SUMMARY_PARTIAL, "partial", true},
    {PV_SECTION_SUMMARY, PV_SUMMARY_CONTEXTS, "context-sensitive", true},
    {PV_SECTION_SUMMARY, PV_SUMMARY_FS, "flow-sensitive discriminators", true},
    {PV_SECTION_SUMMARY, PV_SUMMARY_PRE_INLINED, "pre-inlined", true},
    {PV_SECTION_SUMMARY, PV_SUMMARY_VTABLES, "vtable counts", true},
    {PV_SECTION_NAMES, PV_NAMES_MD5, "MD5", true},
    {PV_SECTION_NAMES, PV_NAMES_FIXED_SIZE, "8 bytes each", true},
    {PV_SECTION_NAMES, PV_NAMES_UNIQUE, "unique suffixes", true},
    {PV_SECTION_NAMES, PV_OWN_FLAG(8), "GUIDs in Eytzinger order", false},
    {PV_SECTION_OFFSETS, PV_OFFSETS_ORDERED, "ordered", true},
    {PV_SECTION_OFFSETS, PV_OWN_FLAG(2), "offsets in Eytzinger order", false},
    {PV_SECTION_SYMBOLS, PV_OWN_FLAG(1), "symbols as GUIDs", false},
    {PV_SECTION_METADATA, PV_METADATA_CHECKSUMS, "checksums", true},
    {PV_SECTION_METADATA, PV_METADATA_ATTRIBUTES, "attributes", true},
};

static const section_kind *kind_of(uint64_t type) {
    for (size_t i = 0; i < PV_COUNT_OF(kinds); i++)
        if (kinds[i].type == type) return &kinds[i];
    return NULL;
}

static bool check_flags(pv_parse *ps, const section_kind *kind, uint64_t flags, pv_place place) {
    char meaning[256] = "";
    size_t used = 0;
    for (size_t i = 0; i < PV_COUNT_OF(known_flags); i++) {
        const struct section_flag *flag = &known_flags[i];
        if ((flag->type != 0 && flag->type != kind->type) || !(flags & flag->bit)) continue;
        if (!flag->supported)
            return pv_fail(ps, PV_R_UNKNOWN_FLAG, place, "%s has the flag 0x%" PRIx64 " (%s), from after LLVM %d",
                           kind->name, flag->bit, flag->name, PV_NEWEST_RELEASE);
        used += (size_t)snprintf(meaning + used, sizeof meaning - used, "%s%s", used ? ", " : "", flag->name);
        flags &= ~flag->bit;
    }
    if (used > 0) PV_MEANS(ps, "%s", meaning);
    return flags == 0 ||
           pv_fail(ps, PV_R_UNKNOWN_FLAG, place,
                   "%s has the unknown flag 0x%" PRIx64 "; is it from a newer release, or damaged?", kind->name, flags);
}

static bool read_row(pv_cur *file, pv_section_info *row) {
    pv_parse *ps = file->ps;
    pv_place place = pv_here(file);
    if (!pv_u64(file, "section type", &row->type)) return false;
    const section_kind *kind = kind_of(row->type);
    PV_MEANS(ps, "%s", kind ? kind->name : "an unknown section");
    uint64_t next;
    if (row->type == PV_UNFINISHED_SECTION && pv_peek(file, 0, 8, &next) && next == PV_UNFINISHED_SECTION)
        return pv_fail(ps, PV_R_UNFINISHED_FILE, place,
                       "the file is unfinished: its section table, which its writer fills in last, is blank; was "
                       "llvm-profdata killed, or the disk full?");
    /* LLVM keeps only the low half, and would take it for another type. */
    if (row->type > UINT32_MAX)
        return pv_fail(ps, PV_R_BAD_FIELD, place, "section type 0x%" PRIx64 " has more than 32 bits; it is damaged",
                       row->type);
    /* Skipping this one would skip every function. */
    if (row->type == PV_SECTION_COMPOSITE)
        return pv_fail(ps, PV_R_BAD_FIELD, place, "section type 33 (composite profiles) needs version 105");
    pv_place flags_place = pv_here(file);
    if (!pv_u64(file, "section flags", &row->flags) || (kind && !check_flags(ps, kind, row->flags, flags_place)) ||
        !pv_u64(file, "section offset", &row->offset) || !pv_u64(file, "section size", &row->size))
        return false;
    if (kind) return true;
    if (row->size == 0) {
        pv_note(ps->ctx, PV_R_UNKNOWN_SECTION, place, PV_NO_NAME, "an empty section of the unknown type %" PRIu64,
                row->type);
        return true;
    }
    pv_flag(ps, PV_R_UNKNOWN_SECTION, place, "skipped %" PRIu64 " byte%s in a section of the unknown type %" PRIu64,
            row->size, pv_plural(row->size), row->type);
    pv_read_only_by(ps, PV_SINCE_UNKNOWN_SECTIONS, PV_EVERY_LATER_RELEASE, place, "an unknown section");
    return true;
}

/* NULL if the table has no room for another of this type. An offset table serves the profiles that follow it. */
static pv_ext_section *slot_for(pv_ext_table *table, uint64_t type) {
    bool pair_left = table->profile_sections < PV_MOST_PROFILE_SECTIONS;
    switch (type) {
    case PV_SECTION_SUMMARY: return &table->summary;
    case PV_SECTION_NAMES: return &table->names;
    case PV_SECTION_CONTEXTS: return &table->contexts;
    case PV_SECTION_SYMBOLS: return &table->symbols;
    case PV_SECTION_METADATA: return &table->metadata;
    case PV_SECTION_OFFSETS: return pair_left ? &table->offsets[table->profile_sections] : NULL;
    default: return pair_left ? &table->profiles[table->profile_sections++] : NULL;
    }
}

static bool file_row(pv_parse *ps, pv_ext_table *table, pv_section_info row, pv_place place, unsigned *step) {
    const section_kind *kind = kind_of(row.type);
    if (!kind) return true;
    pv_ext_section *slot = slot_for(table, row.type);
    if (!slot || slot->name)
        return pv_fail(ps, PV_R_BAD_FIELD, place, "%s is listed once too often; the section table is damaged",
                       kind->name);
    if (kind->step != 0 && kind->step < *step)
        return pv_fail(ps, PV_R_BAD_FIELD, place,
                       "%s is listed after a section that depends on it; the section table is damaged", kind->name);
    *step = (unsigned)pv_max(*step, kind->step);
    *slot = (pv_ext_section){row, place, kind->name};
    return true;
}

static bool check_required(pv_parse *ps, const pv_ext_table *table, pv_place place) {
    const char *missing = NULL;
    if (table->summary.row.size == 0) missing = "summary";
    else if (table->names.row.size == 0) missing = "names";
    else if (table->profile_sections == 0) missing = "profiles";
    if (missing) return pv_fail(ps, PV_R_BAD_FIELD, place, "the section table lists no %s; it is damaged", missing);
    for (size_t i = 0; i < PV_MOST_PROFILE_SECTIONS; i++) {
        if (table->offsets[i].name && !table->profiles[i].name)
            return pv_fail(ps, PV_R_LOOKUP_TABLE, table->offsets[i].place,
                           "no profiles section follows this offset table; the section table is damaged");
        if (table->profiles[i].row.size > 0 && table->offsets[i].row.size == 0)
            return pv_fail(ps, PV_R_LOOKUP_TABLE, table->profiles[i].place,
                           "no offset table comes before this profiles section, so a compiler would find no function");
    }
    return true;
}

static int compare_offsets(const void *left, const void *right) {
    const pv_ext_section *a = left;
    const pv_ext_section *b = right;
    int order = pv_order(a->row.offset, b->row.offset);
    return order ? order : pv_order(a->place.position, b->place.position);
}

static bool check_no_gaps(pv_parse *ps, pv_ext_table *table, pv_ext_section *sections, size_t count) {
    pv_sort(sections, count, sizeof *sections, compare_offsets);
    table->end = table->content.offset;
    for (size_t i = 0; i < count; i++) {
        const pv_section_info *row = &sections[i].row;
        if (row->size == 0) continue;
        if (row->offset != table->end)
            return pv_fail(ps, PV_R_BAD_OFFSET, sections[i].place,
                           "a section of type %" PRIu64 " starts at byte %" PRIu64 ", but what comes before it ends at "
                           "%" PRIu64 "; an offset or size in the section table is damaged",
                           row->type, row->offset, table->end);
        table->end = pv_add_sat(row->offset, row->size);
    }
    return true;
}

bool pv_ext_read_table(pv_cur *file, pv_sample *sample, pv_ext_table *table) {
    pv_parse *ps = file->ps;
    pv_place place = pv_here(file);
    uint64_t count;
    *table = (pv_ext_table){0};
    if (!pv_u64(file, "number of sections", &count) || !pv_need(file, count, PV_SECTION_ROW_SIZE, "the section table"))
        return false;
    pv_section_info *rows = pv_arena_alloc(&sample->arena, count, sizeof *rows);
    pv_ext_section *sections = rows ? pv_arena_alloc(&ps->scratch, count, sizeof *sections) : NULL;
    if (!sections) return false;
    unsigned step = 0;
    for (size_t i = 0; i < count; i++) {
        pv_place row_place = pv_here(file);
        if (!read_row(file, &rows[i]) || !file_row(ps, table, rows[i], row_place, &step)) return false;
        sections[i] = (pv_ext_section){.row = rows[i], .place = row_place};
    }
    sample->sections = rows;
    sample->section_count = (size_t)count;
    table->content = *file;
    return check_no_gaps(ps, table, sections, (size_t)count) && check_required(ps, table, place);
}

/* From the section's first byte to the end of the file. */
static bool seek(const pv_ext_table *table, const pv_section_info *row, const char *name, pv_cur *rest) {
    uint64_t distance = row->size ? row->offset - table->content.offset : 0;
    if (pv_ahead(&table->content, distance, rest)) return true;
    pv_report_short(&table->content, pv_add_sat(distance, row->size), 1, name);
    return false;
}

/* Whether salvage may read zeros at the end of the file as part of this section. It may if wrong zeros would be
 * noticed, by a checksum or by a table that must match the functions, or if the only zero ends the last symbol. */
static bool vouches_for_zeros(const pv_section_info *row, const pv_cur *trusted) {
    return (row->flags & PV_FLAG_COMPRESSED) || row->type == PV_SECTION_OFFSETS || row->type == PV_SECTION_METADATA ||
           (row->type == PV_SECTION_SYMBOLS && row->size - 1 == pv_left(trusted));
}

bool pv_ext_open_in(const pv_ext_table *table, const pv_ext_section *section, pv_arena *arena, pv_cur *content) {
    const pv_section_info *row = &section->row;
    pv_cur rest;
    if (!seek(table, row, section->name, &rest)) return false;
    pv_cur trusted = pv_trusted_part(&rest);
    if (!vouches_for_zeros(row, &trusted)) rest = trusted;
    bool compressed = (row->flags & PV_FLAG_COMPRESSED) && row->size > 0;
    bool holds_functions = row->type == PV_SECTION_PROFILES || row->type == PV_SECTION_METADATA;
    if (holds_functions && !compressed && row->size > pv_left(&rest)) {
        *content = rest;
        return true;
    }
    if (!pv_take(&rest, row->size, 1, section->name, content)) return false;
    if (!compressed) return true;

    pv_cur packed = *content;
    uint64_t plain_size;
    uint64_t packed_size;
    return pv_uleb(&packed, "inflated size", &plain_size) && pv_uleb(&packed, "deflated size", &packed_size) &&
           pv_inflate_into(&packed, packed_size, plain_size, section->name, arena, content) && pv_expect_end(&packed);
}

bool pv_ext_open(const pv_ext_table *table, const pv_ext_section *section, pv_cur *content) {
    return pv_ext_open_in(table, section, &table->content.ps->scratch, content);
}

bool pv_ext_read_rest(const pv_ext_table *table, const pv_sample *sample) {
    pv_cur rest;
    for (size_t i = 0; i < sample->section_count; i++) {
        const pv_section_info *row = &sample->sections[i];
        if (kind_of(row->type)) continue;
        if (!seek(table, row, "an unknown section", &rest) || !pv_skip(&rest, row->size, "unknown section"))
            return false;
    }
    rest = table->content;
    pv_cur sections;
    return pv_take(&rest, table->end - rest.offset, 1, "the sections", &sections) && pv_expect_end(&rest);
}
