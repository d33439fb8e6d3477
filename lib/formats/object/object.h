/* Finds the sections and the build ID of ELF, Mach-O, COFF, PE and wasm files, also within archives and universal
 * files. Only headers and tables are read here, so the pages of other sections are never touched. */
#ifndef PV_FORMATS_OBJECT_OBJECT_H
#define PV_FORMATS_OBJECT_OBJECT_H

#include "core/cur.h"

/* Two roles that the public interface lacks: any section of DWARF, and PE's .data, into which the runtime for MSVC has
 * the linker merge the records. */
enum {
    PV_PUBLIC_ROLES = PV_PROBES_SECTION + 1,
    PV_DWARF_SECTION = PV_PUBLIC_ROLES,
    PV_PE_DATA_SECTION,
    PV_SECTION_ROLES
};

typedef enum pv_section_packing { PV_STORED_PLAIN, PV_STORED_ZLIB, PV_STORED_ZSTD } pv_section_packing;

typedef struct pv_object_section {
    struct pv_object_section *next; /* of the same role, in the order of the section table */
    const char *name;               /* as this container spells it */
    /* At link time, and after inflating. A debug file gives both of a section whose bytes it leaves out. The marks
     * that the Windows runtime puts around a section are not part of it. */
    uint64_t address, size;
    pv_cur stored; /* read it through pv_open_section */
    pv_section_packing packing;
} pv_object_section;

typedef struct pv_symbol_table {
    pv_cur entries, names; /* empty if there is none */
    size_t entry_size;
} pv_symbol_table;

/* It lasts until the read ends, as do its sections and strings. */
typedef struct pv_object {
    pv_parse *ps;
    const char *label;        /* the source's name, followed by (ARCHITECTURE) for a slice and (MEMBER) for a member */
    const char *architecture; /* "x86_64", "arm64" and so on, in every container; or "unknown" */
    pv_container container;
    pv_place place; /* of its first byte. Offsets are the whole file's, or for a thin member its own file's */
    bool big_endian;
    uint8_t pointer_size;
    bool linked;        /* it is no object file */
    pv_string build_id; /* as the runtime writes it; empty if it has none */

    pv_object_section *sections[PV_SECTION_ROLES]; /* the first of each role, or NULL */
    pv_object_section *last_sections[PV_SECTION_ROLES];
    pv_symbol_table symbols, exported_symbols;
    pv_load_segment *segments;
    size_t segment_count;
    pv_cur file, chained_fixups; /* of Mach-O */
} pv_object;

typedef struct pv_object_visitor {
    /* During a visit, the parse has the object's byte order and findings have its label as their source. False after a
     * finding. */
    bool (*visit)(void *user, const pv_object *object);
    /* After an object was found damaged or unsupported, by the walk or by `visit`. True goes on without it, and takes
     * back the failure of the call. May be NULL. A fault in an archive's own headers always ends the walk. */
    bool (*pass_over)(void *user, const char *label);
    void *user;

    /* Picks a universal file's slice, and refuses any other object that is not of it. May be NULL. */
    const char *architecture;
    bool every_slice; /* with no architecture, visit all slices. Otherwise a universal file of several is refused */

    pv_load_member_fn load_member; /* without one, a thin archive is refused */
    void *member_user;
} pv_object_visitor;

/* Visits each object of a file, which ctx->source names. An archive may have none. False after a finding. */
PV_MUST_USE bool pv_visit_objects(const pv_cur *file, const pv_object_visitor *visitor);

/* A cursor over a section's content, which is inflated if it is stored so. Its region is the section's name. It is
 * empty if the file leaves the bytes out. */
PV_MUST_USE bool pv_open_section(const pv_object_section *section, pv_cur *content);

/* Makes `content`, of the section at `address`, hold its pointers as plain addresses. */
PV_MUST_USE bool pv_resolve_pointers(const pv_object *object, uint64_t address, pv_cur *content);

/* The walk lists each section for `explain`, but for those of the coverage mapping and its names. A visitor that does
 * not read them lists them with this. */
void pv_explain_mapping_sections(const pv_object *object);

/* Whether a section of PV_DWARF_SECTION is the one that ELF calls `name`. */
bool pv_is_dwarf_section(const pv_object_section *section, const char *name);

#endif
