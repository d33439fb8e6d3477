/* The names that each container gives to the sections that matter, and the list of those that an object has. */
#include "core/zlib_stream.h"
#include "formats/object/containers.h"

/* Wasm has ELF's names. In a COFF object, a suffix such as $M orders the parts that the linker joins. */
static const struct {
    const char *elf, *mach_o, *coff;
} names[PV_PUBLIC_ROLES] = {
    [PV_FILE_TABLES_SECTION] = {"__llvm_covmap", "__llvm_covmap", ".lcovmap"},
    [PV_MAPPINGS_SECTION] = {"__llvm_covfun", "__llvm_covfun", ".lcovfun"},
    [PV_NAMES_SECTION] = {"__llvm_prf_names", "__llvm_prf_names", ".lprfn"},
    [PV_RECORDS_SECTION] = {"__llvm_prf_data", "__llvm_prf_data", ".lprfd"},
    [PV_COUNTERS_SECTION] = {"__llvm_prf_cnts", "__llvm_prf_cnts", ".lprfc"},
    [PV_BITMAP_SECTION] = {"__llvm_prf_bits", "__llvm_prf_bits", ".lprfb"},
    [PV_CORRELATED_NAMES_SECTION] = {"__llvm_covnames", "__llvm_covnames", ".lcovn"},
    [PV_CORRELATED_RECORDS_SECTION] = {"__llvm_covdata", "__llvm_covdata", ".lcovd"},
    [PV_PROBES_SECTION] = {".pseudo_probe_desc", "__probe_descs", ".pseudo_probe_desc"},
};

static bool is_for_windows(pv_container container) { return container == PV_COFF || container == PV_PE; }

const char *pv_section_name(pv_container container, pv_section_role role) {
    if ((unsigned)role >= PV_PUBLIC_ROLES) return "unknown";
    if (is_for_windows(container)) return names[role].coff;
    return container == PV_MACH_O ? names[role].mach_o : names[role].elf;
}

/* PV_SECTION_ROLES if sections of this name have none. */
static unsigned role_of(pv_container container, pv_string name) {
    pv_string suffix;
    if (is_for_windows(container)) (void)pv_str_split(name, '$', &name, &suffix);
    for (unsigned role = 0; role < PV_PUBLIC_ROLES; role++)
        if (pv_str_equal(name, pv_str(pv_section_name(container, (pv_section_role)role)))) return role;
    if (pv_str_starts(name, pv_str(container == PV_MACH_O ? "__debug_" : ".debug_"))) return PV_DWARF_SECTION;
    return container == PV_PE && pv_str_equal(name, pv_str(".data")) ? PV_PE_DATA_SECTION : PV_SECTION_ROLES;
}

bool pv_has_role(const pv_object *object, pv_string name) {
    return role_of(object->container, name) < PV_SECTION_ROLES;
}

static const char *lasting_name(const pv_object *object, unsigned role, pv_string name) {
    if (role < PV_PUBLIC_ROLES) return pv_section_name(object->container, (pv_section_role)role);
    char *copy = pv_arena_zeroed(&object->ps->scratch, (uint64_t)name.size + 1, 1);
    return copy ? memcpy(copy, name.data, name.size) : NULL;
}

/* The reader of coverage mappings lists the fields of these. */
static bool holds_mapping(unsigned role) {
    return role == PV_FILE_TABLES_SECTION || role == PV_MAPPINGS_SECTION || role == PV_NAMES_SECTION ||
           role == PV_CORRELATED_NAMES_SECTION;
}

void pv_explain_mapping_sections(const pv_object *object) {
    for (unsigned role = 0; pv_explaining(object->ps) && role < PV_PUBLIC_ROLES; role++)
        for (const pv_object_section *each = object->sections[role]; each && holds_mapping(role); each = each->next)
            pv_explain_section(&each->stored, pv_str(each->name));
}

bool pv_add_section(pv_object *object, pv_string name, pv_object_section section) {
    unsigned role = role_of(object->container, name);
    if (!holds_mapping(role)) pv_explain_section(&section.stored, name);
    if (role == PV_SECTION_ROLES) return true;
    /* Any number of headers can point to the same bytes. */
    if (!pv_spend(object->ps, pv_left(&section.stored), pv_here(&section.stored))) return false;
    section.name = section.stored.region = lasting_name(object, role, name);
    pv_object_section *kept = section.name ? pv_arena_copy(&object->ps->scratch, &section, 1, sizeof section) : NULL;
    if (!kept) return false;
    if (object->last_sections[role]) object->last_sections[role]->next = kept;
    else object->sections[role] = kept;
    object->last_sections[role] = kept;
    return true;
}

/* Mach-O has two underscores for the dot, and cuts the name to fit its field. */
bool pv_is_dwarf_section(const pv_object_section *section, const char *name) {
    enum { MACH_O_ROOM = 14 };
    pv_string own = pv_str(section->name);
    if (pv_str_at(own, 0) == '.' || name[0] != '.') return pv_str_equal(own, pv_str(name));
    return pv_str_equal(pv_str_drop(own, 2), pv_str_head(pv_str_drop(pv_str(name), 1), MACH_O_ROOM));
}

bool pv_open_section(const pv_object_section *section, pv_cur *content) {
    pv_cur stored = section->stored;
    if (section->packing == PV_STORED_ZSTD)
        return pv_fail(stored.ps, PV_R_UNSUPPORTED_BINARY, pv_here(&stored),
                       "the section %s is compressed with zstd; llvm-objcopy --decompress-debug-sections inflates it",
                       section->name);
    if (section->packing == PV_STORED_ZLIB)
        return pv_inflate(&stored, pv_left(&stored), section->size, section->name, content);
    *content = stored;
    return true;
}

void pv_explain_section(const pv_cur *content, pv_string name) {
    if (!pv_explaining(content->ps) || pv_at_end(content)) return;
    pv_explain_span(content, PV_FIELD_BYTES, "section", 0);
    PV_MEANS(content->ps, "%.*s", PV_QUOTE(name));
}
