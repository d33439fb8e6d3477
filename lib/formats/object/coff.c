/* COFF, the object files of Windows, also with the wider header of /bigobj. The fields have the names of Microsoft's
 * "PE Format". */
#include "formats/object/coff.h"

enum { VIRTUAL_SIZE, VIRTUAL_ADDRESS, RAW_SIZE, RAW_OFFSET, SECTION_FIELDS = RAW_OFFSET + 6 };

/* They follow the name. */
static const pv_table_field section_fields[SECTION_FIELDS] = {
    {"VirtualSize", 4, 4},         {"VirtualAddress", 4, 4},       {"SizeOfRawData", 4, 4},
    {"PointerToRawData", 4, 4},    {"PointerToRelocations", 4, 4}, {"PointerToLinenumbers", 4, 4},
    {"NumberOfRelocations", 2, 2}, {"NumberOfLinenumbers", 2, 2},  {"Characteristics", 4, 4},
};

enum { NAME_SIZE = 8, SECTION_HEADER_SIZE = 40 };

static bool read_machine(pv_cur *c, pv_object *object) {
    uint64_t machine;
    if (!pv_uint(c, 2, "Machine", &machine)) return false;
    object->architecture = pv_coff_architecture(machine) ? pv_coff_architecture(machine) : "unknown";
    object->pointer_size = strstr(object->architecture, "64") ? 8 : 4;
    PV_MEANS(c->ps, "%s", object->architecture);
    return true;
}

static bool read_symbol_fields(pv_cur *c, pv_coff_header *header) {
    return pv_uint(c, 4, "PointerToSymbolTable", &header->symbols_at) &&
           pv_uint(c, 4, "NumberOfSymbols", &header->symbol_count);
}

bool pv_read_coff_header(pv_cur *c, pv_coff_header *header, pv_object *object) {
    *header = (pv_coff_header){.symbol_size = 18};
    return read_machine(c, object) && pv_uint(c, 2, "NumberOfSections", &header->section_count) &&
           pv_skip(c, 4, "TimeDateStamp") && read_symbol_fields(c, header) &&
           pv_uint(c, 2, "SizeOfOptionalHeader", &header->optional_header_size) && pv_skip(c, 2, "Characteristics");
}

static bool read_big_header(pv_cur *c, pv_coff_header *header, pv_object *object) {
    *header = (pv_coff_header){.symbol_size = 20};
    return pv_skip(c, 4, "bigobj signature") && pv_skip(c, 2, "Version") && read_machine(c, object) &&
           pv_skip(c, 4, "TimeDateStamp") && pv_skip(c, 16, "ClassID") && pv_skip(c, 16, "unused") &&
           pv_uint(c, 4, "NumberOfSections", &header->section_count) && read_symbol_fields(c, header);
}

/* The string table follows the symbols, and starts with its own size. Most images have neither. */
static bool find_symbols(const pv_cur *file, const pv_coff_header *header, pv_symbol_table *table) {
    pv_cur *strings = &table->names;
    table->entry_size = header->symbol_size;
    const char *region = "the string table";
    if (header->symbols_at == 0) return pv_part_at(file, 0, 0, 1, region, strings);
    uint64_t size;
    if (!pv_part_at(file, header->symbols_at, header->symbol_count, header->symbol_size, "the symbol table",
                    &table->entries))
        return false;
    pv_explain_section(&table->entries, pv_str("symbols"));
    uint64_t strings_at = header->symbols_at + pv_left(&table->entries);
    if (!pv_part_at(file, strings_at, 4, 1, region, strings) || !pv_peek(strings, 0, 4, &size) ||
        !pv_part_at(file, strings_at, size, 1, region, strings))
        return false;
    pv_explain_section(strings, pv_str("strings"));
    return true;
}

static bool base64_to_number(pv_string digits, uint64_t *value) {
    pv_string alphabet = PV_LITERAL("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    *value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        size_t digit = pv_str_find(alphabet, pv_str_head(pv_str_drop(digits, i), 1));
        if (digit == SIZE_MAX) return false;
        *value = (*value * 64) + digit;
    }
    return digits.size > 0;
}

/* A long name is an offset into the string table: a slash and a decimal number, or two slashes and one in base 64. */
static bool read_section_name(pv_cur *table, const pv_cur *strings, const pv_object *object, pv_string *name) {
    pv_place place = pv_here(table);
    if (!pv_padded_name(table, NAME_SIZE, "Name", name)) return false;
    /* Stripping an image can take its string table, and leave the offsets. */
    if (pv_str_at(*name, 0) != '/' || (object->linked && pv_at_end(strings))) return true;
    uint64_t offset;
    if (!(pv_str_at(*name, 1) == '/' ? base64_to_number(pv_str_drop(*name, 2), &offset)
                                     : pv_str_to_u64(pv_str_drop(*name, 1), 10, &offset)))
        return pv_fail(table->ps, PV_R_BAD_NUMBER, place,
                       "a section's name is \"%.*s\", expected an offset after the slash; the binary is damaged",
                       PV_QUOTE(*name));
    if (!pv_table_string(strings, offset, PV_LONGEST_SECTION_NAME, place, name)) return false;
    PV_MEANS(table->ps, "%.*s", PV_QUOTE(*name));
    return true;
}

static bool read_section(const pv_cur *file, pv_cur *table, const pv_cur *strings, const pv_coff_header *coff,
                         pv_object *object) {
    pv_string name;
    uint64_t header[SECTION_FIELDS];
    if (!read_section_name(table, strings, object, &name) ||
        !pv_read_fields(table, section_fields, SECTION_FIELDS, false, header))
        return false;
    /* In an image the stored bytes are rounded up, or lack the zeros at the section's end. */
    pv_object_section section = {.address = coff->image_base + header[VIRTUAL_ADDRESS],
                                 .size = object->linked ? header[VIRTUAL_SIZE] : header[RAW_SIZE]};
    uint64_t stored_size = header[RAW_OFFSET] ? pv_min(section.size, header[RAW_SIZE]) : 0;
    if (!pv_part_at(file, stored_size ? header[RAW_OFFSET] : 0, stored_size, 1, "a section", &section.stored))
        return false;
    return pv_add_section(object, name, section);
}

bool pv_read_coff_sections(const pv_cur *file, pv_cur c, const pv_coff_header *header, pv_object *object) {
    pv_cur table;
    if (!pv_take(&c, header->section_count, SECTION_HEADER_SIZE, "the section table", &table) ||
        !find_symbols(file, header, &object->symbols))
        return false;
    while (!pv_at_end(&table))
        if (!read_section(file, &table, &object->symbols.names, header, object)) return false;
    return true;
}

bool pv_coff_offset_of(const pv_cur *table, const pv_coff_header *header, uint64_t address, uint64_t *offset) {
    for (size_t i = 0; i < header->section_count; i++) {
        pv_string fields = pv_str_drop(pv_unread(table), (i * SECTION_HEADER_SIZE) + NAME_SIZE);
        uint64_t distance = address - pv_uint_in(fields, 4 * (size_t)VIRTUAL_ADDRESS, 4, false);
        *offset = pv_uint_in(fields, 4 * (size_t)RAW_OFFSET, 4, false) + distance;
        if (distance < pv_uint_in(fields, 4 * (size_t)RAW_SIZE, 4, false)) return true;
    }
    return false;
}

bool pv_read_coff(const pv_cur *file, pv_object *object) {
    pv_cur c = *file;
    pv_coff_header header;
    bool is_big = pv_str_starts(pv_unread(file), PV_LITERAL("\0\0"));
    return (is_big ? read_big_header(&c, &header, object) : pv_read_coff_header(&c, &header, object)) &&
           pv_read_coff_sections(file, c, &header, object);
}
