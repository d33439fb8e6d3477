/* The functions, vtables and source files in a symbol table, spelled as a profile spells them. */
#include "formats/object/containers.h"
#include "formats/object/function_tables.h"

/* Each reads an entry of the table, and leaves `name` empty if the symbol is of no interest. */
typedef bool (*symbol_fn)(const pv_object *object, const pv_symbol_table *symbols, pv_cur *entries, pv_string *name);

static bool is_vtable(pv_string name) {
    return pv_str_starts(name, pv_str("_ZTV")) || pv_str_starts(name, pv_str("??_7"));
}

static pv_string without_underscore(pv_string name) { return pv_str_drop(name, pv_str_at(name, 0) == '_'); }

static bool read_elf_symbol(const pv_object *object, const pv_symbol_table *symbols, pv_cur *entries, pv_string *name) {
    enum { STT_OBJECT = 1, STT_FUNC = 2, STT_FILE = 4, SHN_UNDEF = 0 };
    pv_place place = pv_here(entries);
    pv_string entry;
    if (!pv_bytes(entries, symbols->entry_size, "a symbol", &entry)) return false;
    size_t info_at = object->pointer_size == 8 ? 4 : 12;
    int type = pv_str_at(entry, info_at) & 0xf;
    bool is_defined = pv_uint_in(entry, info_at + 2, 2, object->big_endian) != SHN_UNDEF;
    if (!is_defined || (type != STT_OBJECT && type != STT_FUNC && type != STT_FILE)) return true;
    if (!pv_table_string(&symbols->names, pv_uint_in(entry, 0, 4, object->big_endian), SIZE_MAX, place, name))
        return false;
    if (type == STT_OBJECT && !is_vtable(*name)) *name = PV_NO_NAME;
    return true;
}

/* Mach-O's symbols have no type, so variables come too. Only a debug map names source files. */
static bool read_mach_o_symbol(const pv_object *object, const pv_symbol_table *symbols, pv_cur *entries,
                               pv_string *name) {
    enum { N_STAB = 0xe0, N_TYPE = 0x0e, N_SECT = 0x0e, N_SO = 0x64 };
    pv_place place = pv_here(entries);
    pv_string entry;
    if (!pv_bytes(entries, symbols->entry_size, "a symbol", &entry)) return false;
    int type = pv_str_at(entry, 4);
    if (type != N_SO && (type & (N_STAB | N_TYPE)) != N_SECT) return true;
    if (!pv_table_string(&symbols->names, pv_uint_in(entry, 0, 4, object->big_endian), SIZE_MAX, place, name))
        return false;
    if (type != N_SO) *name = without_underscore(*name);
    return true;
}

/* A name of up to 8 bytes stands in the entry. That of a source file fills the auxiliary entries that follow. */
static bool read_coff_symbol(const pv_object *object, const pv_symbol_table *symbols, pv_cur *entries,
                             pv_string *name) {
    enum { SHORT_NAME = 8, SECTION_AT = 12, FUNCTION_TYPE = 0x20, FILE_CLASS = 103 };
    size_t size = symbols->entry_size;
    pv_place place = pv_here(entries);
    pv_string rest;
    pv_string auxiliary;
    pv_string entry = pv_str_head(pv_unread(entries), size);
    if (!pv_padded_name(entries, SHORT_NAME, "a symbol's name", name) ||
        !pv_bytes(entries, size - SHORT_NAME, "a symbol", &rest) ||
        !pv_padded_name(entries, size * (size_t)pv_str_last(entry), "auxiliary symbols", &auxiliary))
        return false;
    if (pv_str_at(entry, size - 2) == FILE_CLASS) {
        *name = auxiliary;
        return true;
    }
    uint64_t name_at = pv_uint_in(entry, 4, 4, false);
    if (name->size == 0 && name_at && !pv_table_string(&symbols->names, name_at, SIZE_MAX, place, name)) return false;
    if (strcmp(object->architecture, "i386") == 0) *name = without_underscore(*name);
    bool is_defined = pv_uint_in(entry, SECTION_AT, size - SECTION_AT - 4, false) != 0;
    bool is_function = pv_uint_in(entry, size - 4, 2, false) == FUNCTION_TYPE;
    if (!is_defined || (!is_function && !is_vtable(*name))) *name = PV_NO_NAME;
    return true;
}

static symbol_fn reader_for(pv_container container) {
    if (container == PV_ELF) return read_elf_symbol;
    return container == PV_MACH_O ? read_mach_o_symbol : read_coff_symbol;
}

bool pv_read_symbols(const pv_object *object, const pv_symbol_table *table, const pv_function_sink *sink) {
    symbol_fn read = reader_for(object->container);
    for (pv_cur entries = table->entries; !pv_at_end(&entries);) {
        pv_string name = PV_NO_NAME;
        if (!read(object, table, &entries, &name)) return false;
        if (name.size == 0) continue;
        if (!pv_pay_for_function(&entries, name)) return false;
        sink->visit(sink->user, pv_name_hash(name), 0, name);
    }
    return true;
}
