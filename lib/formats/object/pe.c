/* PE, the programs and DLLs of Windows: a DOS header, then COFF with an optional header. */
#include "formats/object/coff.h"

typedef struct data_directory {
    pv_place place;
    uint64_t address, size;
} data_directory;

/* Leaves `c` at the COFF header. */
static bool read_signatures(const pv_cur *file, pv_cur *c) {
    enum { SIGNATURE_OFFSET_AT = 0x3c };
    uint64_t offset;
    pv_cur signature;
    pv_string bytes;
    *c = *file;
    if (!pv_skip(c, SIGNATURE_OFFSET_AT, "DOS header") || !pv_uint(c, 4, "e_lfanew", &offset) ||
        !pv_part_at(file, offset, 4, 1, "the PE signature", &signature) || !pv_ahead(file, offset, c) ||
        !pv_bytes(c, 4, "PE signature", &bytes))
        return false;
    if (pv_str_equal(bytes, PV_LITERAL("PE\0\0"))) return true;
    return pv_fail(file->ps, PV_R_UNKNOWN_FORMAT, pv_here(&signature),
                   "the DOS header leads to no PE signature; this is no Windows program, or it is damaged");
}

static bool read_optional_header(pv_cur c, pv_coff_header *header, pv_object *object, data_directory *debug) {
    enum { PE32 = 0x10b, PE32_PLUS = 0x20b, DEBUG_DIRECTORY = 6, DIRECTORY_SIZE = 8 };
    pv_place place = pv_here(&c);
    uint64_t magic;
    uint64_t directory_count;
    if (!pv_uint(&c, 2, "Magic", &magic)) return false;
    if (magic != PE32 && magic != PE32_PLUS)
        return pv_fail(c.ps, PV_R_BAD_FIELD, place,
                       "the optional header's magic is 0x%" PRIx64 ", expected 0x10b or 0x20b; the binary is damaged",
                       magic);
    bool is_64_bit = magic == PE32_PLUS;
    object->pointer_size = is_64_bit ? 8 : 4;
    if (!pv_skip(&c, is_64_bit ? 22 : 26, "standard fields") ||
        !pv_uint(&c, object->pointer_size, "ImageBase", &header->image_base) ||
        !pv_skip(&c, is_64_bit ? 76 : 60, "fields for the loader") ||
        !pv_uint(&c, 4, "NumberOfRvaAndSizes", &directory_count))
        return false;
    if (directory_count > DEBUG_DIRECTORY) {
        if (!pv_skip(&c, (uint64_t)DEBUG_DIRECTORY * DIRECTORY_SIZE, "data directories")) return false;
        debug->place = pv_here(&c);
        if (!pv_uint(&c, 4, "debug directory address", &debug->address) ||
            !pv_uint(&c, 4, "debug directory size", &debug->size))
            return false;
    }
    return pv_skip(&c, pv_left(&c), "data directories");
}

/* The runtime takes the GUID of the CodeView record as it is stored, without the age that follows it. These bytes lie
 * within a section that `explain` has listed, so they are only looked at. */
static bool read_build_id(const pv_cur *file, pv_cur entries, pv_object *object) {
    enum { ENTRY_SIZE = 28, TYPE_AT = 12, SIZE_AT = 16, OFFSET_AT = 24, CODEVIEW = 2, GUID_SIZE = 16 };
    for (pv_string rest = pv_unread(&entries); rest.size >= ENTRY_SIZE; rest = pv_str_drop(rest, ENTRY_SIZE)) {
        if (pv_uint_in(rest, TYPE_AT, 4, false) != CODEVIEW) continue;
        pv_cur record;
        if (!pv_part_at(file, pv_uint_in(rest, OFFSET_AT, 4, false), pv_uint_in(rest, SIZE_AT, 4, false), 1,
                        "the CodeView record", &record))
            return false;
        if (!pv_str_starts(pv_unread(&record), pv_str("RSDS")) || !pv_has(&record, 4 + GUID_SIZE, 1)) continue;
        object->build_id = pv_str_head(pv_str_drop(pv_unread(&record), 4), GUID_SIZE);
        break;
    }
    return true;
}

static bool find_build_id(const pv_cur *file, const pv_cur *table, const pv_coff_header *header,
                          const data_directory *debug, pv_object *object) {
    if (debug->address == 0 || debug->size == 0) return true;
    uint64_t offset;
    pv_cur entries;
    if (!pv_coff_offset_of(table, header, debug->address, &offset))
        return pv_fail(file->ps, PV_R_BAD_OFFSET, debug->place,
                       "no section holds the debug directory's address 0x%" PRIx64 "; the binary is damaged",
                       debug->address);
    return pv_part_at(file, offset, debug->size, 1, "the debug directory", &entries) &&
           read_build_id(file, entries, object);
}

/* The runtime finds a section's ends by a zero byte that it links in front of it and one behind. No chunk of names
 * starts with a zero, so that tells whether the runtime is there. */
static bool has_marks(const pv_object *object) {
    const pv_object_section *names = object->sections[PV_NAMES_SECTION];
    return names && pv_str_at(pv_unread(&names->stored), 0) <= 0;
}

static void drop_marks(pv_object_section *section) {
    if (!section || section->size < 2) return;
    section->address++;
    section->size -= 2;
    pv_cur rest;
    if (!pv_ahead(&section->stored, 1, &rest)) return;
    const char *region = rest.region;
    if (!pv_take(&rest, pv_min(section->size, pv_left(&rest)), 1, region, &section->stored)) section->stored = rest;
}

bool pv_read_pe(const pv_cur *file, pv_object *object) {
    pv_cur c;
    pv_cur optional;
    pv_coff_header header;
    data_directory debug = {0};
    object->linked = true;
    if (!read_signatures(file, &c) || !pv_read_coff_header(&c, &header, object) ||
        !pv_take(&c, header.optional_header_size, 1, "the optional header", &optional) ||
        !read_optional_header(optional, &header, object, &debug) || !pv_read_coff_sections(file, c, &header, object))
        return false;
    if (has_marks(object)) {
        drop_marks(object->sections[PV_NAMES_SECTION]);
        drop_marks(object->sections[PV_COUNTERS_SECTION]);
        drop_marks(object->sections[PV_BITMAP_SECTION]);
    }
    return find_build_id(file, &c, &header, &debug, object);
}
