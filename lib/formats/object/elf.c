/* ELF of both widths and byte orders. The fields have the names of the System V ABI. */
#include "formats/object/containers.h"

enum {
    E_TYPE,
    E_MACHINE,
    E_VERSION,
    E_ENTRY,
    E_PHOFF,
    E_SHOFF,
    E_FLAGS,
    E_EHSIZE,
    E_PHENTSIZE,
    E_PHNUM,
    E_SHENTSIZE,
    E_SHNUM,
    E_SHSTRNDX,
    HEADER_FIELDS
};

static const pv_table_field header_fields[HEADER_FIELDS] = {
    {"e_type", 2, 2},      {"e_machine", 2, 2}, {"e_version", 4, 4},  {"e_entry", 4, 8},     {"e_phoff", 4, 8},
    {"e_shoff", 4, 8},     {"e_flags", 4, 4},   {"e_ehsize", 2, 2},   {"e_phentsize", 2, 2}, {"e_phnum", 2, 2},
    {"e_shentsize", 2, 2}, {"e_shnum", 2, 2},   {"e_shstrndx", 2, 2},
};

enum { SH_TYPE, SH_FLAGS, SH_ADDR, SH_OFFSET, SH_SIZE, SH_LINK, SH_INFO, SH_ADDRALIGN, SH_ENTSIZE, SECTION_FIELDS };

/* They follow sh_name. */
static const pv_table_field section_fields[SECTION_FIELDS] = {
    {"sh_type", 4, 4}, {"sh_flags", 4, 8}, {"sh_addr", 4, 8},      {"sh_offset", 4, 8},  {"sh_size", 4, 8},
    {"sh_link", 4, 4}, {"sh_info", 4, 4},  {"sh_addralign", 4, 8}, {"sh_entsize", 4, 8},
};

enum { ET_REL = 1, SHN_XINDEX = 0xffff, SHF_COMPRESSED = 0x800 };
enum { SHT_NULL = 0, SHT_SYMTAB = 2, SHT_STRTAB = 3, SHT_NOTE = 7, SHT_NOBITS = 8, SHT_DYNSYM = 11 };

typedef struct elf_reader {
    const pv_cur *file;
    pv_parse *ps;
    pv_object *object;
    bool is_64_bit;
    uint64_t header[HEADER_FIELDS];
    pv_cur table; /* of section headers */
    uint64_t section_count;
    pv_cur section_names;
} elf_reader;

static size_t section_header_size(const elf_reader *elf) { return elf->is_64_bit ? 64 : 40; }

/* The place of one of the header's last fields, which have two bytes each. */
static pv_place header_place(const elf_reader *elf, int field) {
    uint64_t header_size = elf->is_64_bit ? 64 : 52;
    return pv_offset_place(elf->file->offset + header_size - (2 * (uint64_t)(HEADER_FIELDS - field)));
}

/* A byte that is 1 or 2. */
static bool read_choice(pv_cur *c, const char *field, const char *first, const char *second, bool *is_second) {
    pv_place place = pv_here(c);
    uint64_t value;
    if (!pv_uint(c, 1, field, &value)) return false;
    if (value != 1 && value != 2)
        return pv_fail(c->ps, PV_R_BAD_FIELD, place,
                       "%s is %" PRIu64 ", expected 1 (%s) or 2 (%s); the binary is damaged", field, value, first,
                       second);
    *is_second = value == 2;
    PV_MEANS(c->ps, "%s", *is_second ? second : first);
    return true;
}

static bool read_header(elf_reader *elf) {
    pv_cur c = *elf->file;
    if (!pv_skip(&c, 4, "ELF magic") || !read_choice(&c, "EI_CLASS", "32-bit", "64-bit", &elf->is_64_bit) ||
        !read_choice(&c, "EI_DATA", "little-endian", "big-endian", &elf->ps->big_endian) ||
        !pv_skip(&c, 10, "rest of e_ident") ||
        !pv_read_fields(&c, header_fields, HEADER_FIELDS, elf->is_64_bit, elf->header))
        return false;
    elf->object->pointer_size = elf->is_64_bit ? 8 : 4;
    elf->object->linked = elf->header[E_TYPE] != ET_REL;
    elf->object->architecture = pv_elf_architecture(elf->header[E_MACHINE], elf->is_64_bit, elf->ps->big_endian);
    return true;
}

/* A field of any section's header, out of turn and so unexplained. The table must hold that header. */
static uint64_t peek_field(const elf_reader *elf, uint64_t index, int field) {
    size_t at = ((size_t)index * section_header_size(elf)) + 4;
    size_t width = 0;
    for (int i = 0; i <= field; i++) {
        at += width;
        width = elf->is_64_bit ? section_fields[i].width_64 : section_fields[i].width_32;
    }
    return pv_uint_in(pv_unread(&elf->table), at, width, elf->ps->big_endian);
}

static bool check_entry_size(const elf_reader *elf, int field, size_t size) {
    if (elf->header[field] == size) return true;
    return pv_fail(elf->ps, PV_R_BAD_FIELD, header_place(elf, field),
                   "%s is %" PRIu64 ", expected %zu; the binary is damaged", header_fields[field].name,
                   elf->header[field], size);
}

static bool find_section_table(elf_reader *elf) {
    const char *region = "the section table";
    size_t size = section_header_size(elf);
    if (elf->header[E_SHOFF] == 0)
        return pv_fail(elf->ps, PV_R_UNSUPPORTED_BINARY, pv_here(elf->file),
                       "the binary has no section table; name it as it was before it was stripped or packed");
    if (!check_entry_size(elf, E_SHENTSIZE, size)) return false;
    /* Numbers that do not fit the file's header stand in that of section 0. */
    if (!pv_part_at(elf->file, elf->header[E_SHOFF], 1, size, region, &elf->table)) return false;
    elf->section_count = elf->header[E_SHNUM] ? elf->header[E_SHNUM] : peek_field(elf, 0, SH_SIZE);
    if (elf->header[E_SHSTRNDX] == SHN_XINDEX) elf->header[E_SHSTRNDX] = peek_field(elf, 0, SH_LINK);
    return pv_part_at(elf->file, elf->header[E_SHOFF], elf->section_count, size, region, &elf->table);
}

/* `referrer` is the place of the index. */
static bool find_strings(const elf_reader *elf, uint64_t index, pv_place referrer, const char *region,
                         pv_cur *strings) {
    if (index >= elf->section_count || peek_field(elf, index, SH_TYPE) != SHT_STRTAB)
        return pv_fail(elf->ps, PV_R_BAD_INDEX, referrer,
                       "%s should be section %" PRIu64 " of %" PRIu64
                       ", which is no string table; the binary is damaged",
                       region, index, elf->section_count);
    return pv_part_at(elf->file, peek_field(elf, index, SH_OFFSET), peek_field(elf, index, SH_SIZE), 1, region,
                      strings);
}

/* The last item of a section needs no padding. */
static bool skip_note_padding(pv_cur *notes, uint64_t start, uint64_t alignment) {
    uint64_t padding = (start - notes->offset) % alignment;
    return pv_skip(notes, pv_min(padding, pv_left(notes)), "padding");
}

/* Nothing but the build ID depends on the notes, and tools write them in layouts of their own. So one that does not fit
 * ends the search, and is no fault. */
static bool read_notes(elf_reader *elf, pv_cur notes, uint64_t alignment) {
    enum { NT_GNU_BUILD_ID = 3, NOTE_HEADER_SIZE = 12 };
    uint64_t start = notes.offset;
    uint64_t name_size;
    uint64_t size;
    if (!pv_spend(elf->ps, pv_left(&notes), pv_here(&notes))) return false;
    while (pv_peek(&notes, 0, 4, &name_size) && pv_peek(&notes, 4, 4, &size)) {
        uint64_t content_at = (NOTE_HEADER_SIZE + name_size + alignment - 1) / alignment * alignment;
        if (!pv_has(&notes, content_at + size, 1)) break;
        uint64_t type;
        pv_string name;
        pv_string content;
        if (!pv_uint(&notes, 4, "n_namesz", &name_size) || !pv_uint(&notes, 4, "n_descsz", &size) ||
            !pv_uint(&notes, 4, "n_type", &type) || !pv_text(&notes, name_size, "note name", &name))
            return false;
        bool is_id = type == NT_GNU_BUILD_ID && pv_str_equal(name, PV_LITERAL("GNU\0"));
        if (!skip_note_padding(&notes, start, alignment) ||
            !pv_bytes(&notes, size, is_id ? "build ID" : "note content", &content) ||
            !skip_note_padding(&notes, start, alignment))
            return false;
        if (is_id && elf->object->build_id.size == 0) elf->object->build_id = content;
    }
    return pv_skip(&notes, pv_left(&notes), "rest of the notes");
}

static bool read_compression_header(const elf_reader *elf, pv_object_section *section) {
    enum { CH_TYPE, CH_RESERVED, CH_SIZE, CH_ADDRALIGN, COMPRESSION_FIELDS };
    enum { ELFCOMPRESS_ZLIB = 1, ELFCOMPRESS_ZSTD = 2 };
    static const pv_table_field fields[COMPRESSION_FIELDS] = {
        {"ch_type", 4, 4}, {"ch_reserved", 0, 4}, {"ch_size", 4, 8}, {"ch_addralign", 4, 8}};
    uint64_t header[COMPRESSION_FIELDS];
    pv_place place = pv_here(&section->stored);
    if (!pv_read_fields(&section->stored, fields, COMPRESSION_FIELDS, elf->is_64_bit, header)) return false;
    if (header[CH_TYPE] != ELFCOMPRESS_ZLIB && header[CH_TYPE] != ELFCOMPRESS_ZSTD)
        return pv_fail(elf->ps, PV_R_BAD_FIELD, place,
                       "ch_type is %" PRIu64 ", expected 1 (zlib) or 2 (zstd); the binary is damaged", header[CH_TYPE]);
    section->packing = header[CH_TYPE] == ELFCOMPRESS_ZLIB ? PV_STORED_ZLIB : PV_STORED_ZSTD;
    section->size = header[CH_SIZE];
    return true;
}

static bool read_content(elf_reader *elf, pv_string name, const uint64_t *header, pv_place place) {
    uint64_t type = header[SH_TYPE];
    pv_object_section section = {.address = header[SH_ADDR], .size = header[SH_SIZE]};
    bool is_stored = type != SHT_NOBITS && section.size > 0;
    if (!pv_part_at(elf->file, is_stored ? header[SH_OFFSET] : 0, is_stored ? section.size : 0, 1, "a section",
                    &section.stored))
        return false;
    if (type == SHT_NOTE) return read_notes(elf, section.stored, header[SH_ADDRALIGN] == 8 ? 8 : 4);
    bool is_compressed = is_stored && (header[SH_FLAGS] & SHF_COMPRESSED) && pv_has_role(elf->object, name);
    if ((is_compressed && !read_compression_header(elf, &section)) || !pv_add_section(elf->object, name, section))
        return false;
    if (type != SHT_SYMTAB && type != SHT_DYNSYM) return true;
    pv_symbol_table *symbols = type == SHT_SYMTAB ? &elf->object->symbols : &elf->object->exported_symbols;
    symbols->entries = section.stored;
    symbols->entry_size = elf->is_64_bit ? 24 : 16;
    symbols->entries.region = "the symbol table";
    return find_strings(elf, header[SH_LINK], place, "the table of symbol names", &symbols->names);
}

static bool read_section(elf_reader *elf, pv_cur *table) {
    pv_place place = pv_here(table);
    uint64_t name_at;
    pv_string name;
    if (!pv_uint(table, 4, "sh_name", &name_at) ||
        !pv_table_string(&elf->section_names, name_at, PV_LONGEST_SECTION_NAME, place, &name))
        return false;
    PV_MEANS(elf->ps, "%.*s", PV_QUOTE(name));
    uint64_t header[SECTION_FIELDS];
    if (!pv_read_fields(table, section_fields, SECTION_FIELDS, elf->is_64_bit, header)) return false;
    return header[SH_TYPE] == SHT_NULL || read_content(elf, name, header, place);
}

static bool read_segment(const elf_reader *elf, pv_cur *table) {
    enum { P_TYPE, P_FLAGS_64, P_OFFSET, P_VADDR, P_PADDR, P_FILESZ, P_MEMSZ, P_FLAGS_32, P_ALIGN, SEGMENT_FIELDS };
    enum { PT_LOAD = 1, PF_X = 1 };
    static const pv_table_field fields[SEGMENT_FIELDS] = {{"p_type", 4, 4},  {"p_flags", 0, 4}, {"p_offset", 4, 8},
                                                          {"p_vaddr", 4, 8}, {"p_paddr", 4, 8}, {"p_filesz", 4, 8},
                                                          {"p_memsz", 4, 8}, {"p_flags", 4, 0}, {"p_align", 4, 8}};
    uint64_t header[SEGMENT_FIELDS];
    if (!pv_read_fields(table, fields, SEGMENT_FIELDS, elf->is_64_bit, header)) return false;
    if (header[P_TYPE] == PT_LOAD)
        elf->object->segments[elf->object->segment_count++] =
            (pv_load_segment){.address = header[P_VADDR],
                              .size = header[P_MEMSZ],
                              .file_offset = header[P_OFFSET],
                              .executable = (header[P_FLAGS_32] | header[P_FLAGS_64]) & PF_X};
    return true;
}

/* A debug file keeps the program's segments without their bytes, so they are not compared with the file's size. */
static bool read_segments(const elf_reader *elf) {
    enum { PN_XNUM = 0xffff };
    size_t size = elf->is_64_bit ? 56 : 32;
    uint64_t count = elf->header[E_PHNUM] == PN_XNUM ? peek_field(elf, 0, SH_INFO) : elf->header[E_PHNUM];
    pv_cur table;
    if (count == 0) return true;
    if (!check_entry_size(elf, E_PHENTSIZE, size) ||
        !pv_part_at(elf->file, elf->header[E_PHOFF], count, size, "the segment table", &table))
        return false;
    elf->object->segments = pv_arena_alloc(&elf->ps->scratch, count, sizeof *elf->object->segments);
    if (!elf->object->segments) return false;
    while (!pv_at_end(&table))
        if (!read_segment(elf, &table)) return false;
    return true;
}

bool pv_read_elf(const pv_cur *file, pv_object *object) {
    elf_reader elf = {.file = file, .ps = file->ps, .object = object};
    if (!read_header(&elf) || !find_section_table(&elf) || !read_segments(&elf) ||
        !find_strings(&elf, elf.header[E_SHSTRNDX], header_place(&elf, E_SHSTRNDX), "the table of section names",
                      &elf.section_names))
        return false;
    for (pv_cur table = elf.table; !pv_at_end(&table);)
        if (!read_section(&elf, &table)) return false;
    return true;
}
