/* Mach-O of both widths and byte orders. The fields have the names of Apple's <mach-o/loader.h>. */
#include "formats/object/containers.h"

enum { CPUTYPE, CPUSUBTYPE, FILETYPE, NCMDS, SIZEOFCMDS, FLAGS, RESERVED, HEADER_FIELDS };

static const pv_table_field header_fields[HEADER_FIELDS] = {
    {"cputype", 4, 4},    {"cpusubtype", 4, 4}, {"filetype", 4, 4}, {"ncmds", 4, 4},
    {"sizeofcmds", 4, 4}, {"flags", 4, 4},      {"reserved", 0, 4},
};

enum { VMADDR, VMSIZE, FILEOFF, FILESIZE, MAXPROT, INITPROT, NSECTS, SEGMENT_FLAGS, SEGMENT_FIELDS };

static const pv_table_field segment_fields[SEGMENT_FIELDS] = {
    {"vmaddr", 4, 8},  {"vmsize", 4, 8},   {"fileoff", 4, 8}, {"filesize", 4, 8},
    {"maxprot", 4, 4}, {"initprot", 4, 4}, {"nsects", 4, 4},  {"flags", 4, 4},
};

enum { ADDR, SIZE, OFFSET, ALIGN, RELOFF, NRELOC, SECTION_FLAGS, SECTION_FIELDS = SECTION_FLAGS + 4 };

static const pv_table_field section_fields[SECTION_FIELDS] = {
    {"addr", 4, 8},   {"size", 4, 8},  {"offset", 4, 4},    {"align", 4, 4},     {"reloff", 4, 4},
    {"nreloc", 4, 4}, {"flags", 4, 4}, {"reserved1", 4, 4}, {"reserved2", 4, 4}, {"reserved3", 0, 4},
};

enum { MH_OBJECT = 1, VM_PROT_EXECUTE = 4, NAME_SIZE = 16, SMALLEST_SEGMENT_COMMAND = 56 };
enum { LC_SEGMENT = 1, LC_SYMTAB = 2, LC_SEGMENT_64 = 0x19, LC_UUID = 0x1b };
#define LC_DYLD_CHAINED_FIXUPS UINT64_C(0x80000034)

/* A section of zeros takes no room in the file, and a dSYM keeps only the headers of the program's sections. */
static bool is_stored(const uint64_t *header) {
    enum { SECTION_TYPE = 0xff, S_ZEROFILL = 1, S_GB_ZEROFILL = 0xc, S_THREAD_LOCAL_ZEROFILL = 0x12 };
    uint64_t type = header[SECTION_FLAGS] & SECTION_TYPE;
    return header[OFFSET] && header[SIZE] && type != S_ZEROFILL && type != S_GB_ZEROFILL &&
           type != S_THREAD_LOCAL_ZEROFILL;
}

static bool read_section(const pv_cur *file, pv_cur *command, bool is_64_bit, pv_object *object) {
    pv_string name;
    pv_string segment;
    uint64_t header[SECTION_FIELDS];
    if (!pv_padded_name(command, NAME_SIZE, "sectname", &name) ||
        !pv_padded_name(command, NAME_SIZE, "segname", &segment) ||
        !pv_read_fields(command, section_fields, SECTION_FIELDS, is_64_bit, header))
        return false;
    pv_object_section section = {.address = header[ADDR], .size = header[SIZE]};
    if (!is_stored(header)) header[OFFSET] = header[SIZE] = 0;
    if (!pv_part_at(file, header[OFFSET], header[SIZE], 1, "a section", &section.stored)) return false;
    return pv_add_section(object, name, section);
}

static bool read_segment(const pv_cur *file, pv_cur *command, bool is_64_bit, pv_object *object) {
    pv_string name;
    uint64_t header[SEGMENT_FIELDS];
    pv_cur content;
    if (!pv_padded_name(command, NAME_SIZE, "segname", &name) ||
        !pv_read_fields(command, segment_fields, SEGMENT_FIELDS, is_64_bit, header))
        return false;
    if (header[FILESIZE] && !pv_part_at(file, header[FILEOFF], header[FILESIZE], 1, "a segment", &content))
        return false;
    if (object->linked)
        object->segments[object->segment_count++] = (pv_load_segment){.address = header[VMADDR],
                                                                      .size = header[VMSIZE],
                                                                      .file_offset = header[FILEOFF],
                                                                      .executable = header[INITPROT] & VM_PROT_EXECUTE};
    for (uint64_t i = 0; i < header[NSECTS]; i++)
        if (!read_section(file, command, is_64_bit, object)) return false;
    return true;
}

static bool find_symbols(const pv_cur *file, pv_cur *command, pv_object *object) {
    enum { SYMOFF, NSYMS, STROFF, STRSIZE, SYMTAB_FIELDS };
    static const pv_table_field fields[SYMTAB_FIELDS] = {
        {"symoff", 4, 4}, {"nsyms", 4, 4}, {"stroff", 4, 4}, {"strsize", 4, 4}};
    uint64_t header[SYMTAB_FIELDS];
    pv_symbol_table *symbols = &object->symbols;
    symbols->entry_size = 8 + (size_t)object->pointer_size;
    if (!pv_read_fields(command, fields, SYMTAB_FIELDS, false, header) ||
        !pv_part_at(file, header[SYMOFF], header[NSYMS], symbols->entry_size, "the symbol table", &symbols->entries) ||
        !pv_part_at(file, header[STROFF], header[STRSIZE], 1, "the table of symbol names", &symbols->names))
        return false;
    pv_explain_section(&symbols->entries, pv_str("symbols"));
    pv_explain_section(&symbols->names, pv_str("symbol names"));
    return true;
}

static bool find_chained_fixups(const pv_cur *file, pv_cur *command, pv_object *object) {
    uint64_t offset;
    uint64_t size;
    if (!pv_uint(command, 4, "dataoff", &offset) || !pv_uint(command, 4, "datasize", &size) ||
        !pv_part_at(file, offset, size, 1, "the chained fixups", &object->chained_fixups))
        return false;
    object->file = *file;
    pv_explain_section(&object->chained_fixups, pv_str("chained fixups"));
    return true;
}

static bool read_command_content(const pv_cur *file, uint64_t kind, pv_cur *command, pv_object *object) {
    switch (kind) {
    case LC_SEGMENT:
    case LC_SEGMENT_64: return read_segment(file, command, kind == LC_SEGMENT_64, object);
    case LC_SYMTAB: return find_symbols(file, command, object);
    case LC_DYLD_CHAINED_FIXUPS: return find_chained_fixups(file, command, object);
    case LC_UUID: return pv_bytes(command, 16, "uuid", &object->build_id);
    default: return true;
    }
}

static bool read_command(const pv_cur *file, pv_cur *commands, pv_object *object) {
    enum { COMMAND_HEADER_SIZE = 8 };
    uint64_t kind;
    uint64_t size;
    pv_cur command;
    if (!pv_uint(commands, 4, "cmd", &kind)) return false;
    pv_place size_place = pv_here(commands);
    if (!pv_uint(commands, 4, "cmdsize", &size)) return false;
    if (size < COMMAND_HEADER_SIZE)
        return pv_fail(file->ps, PV_R_BAD_FIELD, size_place,
                       "cmdsize is %" PRIu64 ", expected at least 8; the binary is damaged", size);
    return pv_take(commands, size - COMMAND_HEADER_SIZE, 1, "a load command", &command) &&
           read_command_content(file, kind, &command, object) &&
           pv_skip(&command, pv_left(&command), "rest of the command");
}

bool pv_read_mach_o(const pv_cur *file, pv_object *object) {
    pv_cur c = *file;
    uint64_t magic;
    uint64_t header[HEADER_FIELDS];
    pv_cur commands;
    file->ps->big_endian = pv_str_at(pv_unread(file), 0) == 0xfe;
    if (!pv_uint(&c, 4, "Mach-O magic", &magic)) return false;
    bool is_64_bit = magic == 0xfeedfacf;
    if (!pv_read_fields(&c, header_fields, HEADER_FIELDS, is_64_bit, header) ||
        !pv_take(&c, header[SIZEOFCMDS], 1, "the load commands", &commands))
        return false;
    object->pointer_size = is_64_bit ? 8 : 4;
    object->linked = header[FILETYPE] != MH_OBJECT;
    object->architecture = pv_mach_o_architecture(header[CPUTYPE], header[CPUSUBTYPE]);
    if (object->linked) {
        size_t most_segments = pv_left(&commands) / SMALLEST_SEGMENT_COMMAND;
        object->segments = pv_arena_alloc(&file->ps->scratch, most_segments, sizeof *object->segments);
        if (!object->segments) return false;
    }
    for (uint64_t i = 0; i < header[NCMDS]; i++)
        if (!read_command(file, &commands, object)) return false;
    return pv_expect_end(&commands);
}
