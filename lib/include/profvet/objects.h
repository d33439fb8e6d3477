/* The sections, the build ID and the functions of programs, libraries and object files. Include profvet.h, which
 * gathers this header.
 *
 * A binary holds one object, or several if it is an archive or a universal file. Only its tables are read until a
 * section is asked for, so it pays to map a large one into memory. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

typedef enum pv_container {
    PV_NO_CONTAINER = 0,
    PV_ELF = 1,
    PV_MACH_O = 2,
    PV_COFF = 3, /* an object file for Windows */
    PV_PE = 4,   /* a program or a DLL */
    PV_WASM = 5,
    PV_ARCHIVE = 6,   /* a static library: GNU, BSD, Windows or thin */
    PV_UNIVERSAL = 7, /* Mach-O files or archives for several architectures */
    PV_BITCODE = 8,   /* an object for link-time optimisation; it has no sections yet, and is refused */
} pv_container;

/* [any, plain] Tells a binary's kind from its first 64 bytes. PV_NO_CONTAINER if it is none. */
PV_API pv_container pv_container_of(const void *data, size_t size);
/* [any, static] Returns a container's name for people, such as "Mach-O", or "unknown". */
PV_API const char *pv_container_name(pv_container container);

/* ---- Objects ---- */

/* Supplies a member of a thin archive. `path` is as the archive has it: absolute, or relative to the archive's folder.
 * It sets `bytes`, which must last as long as the archive's own. Returns NULL, or the reason why it cannot. It must not
 * use the context. */
typedef const char *(*pv_load_member_fn)(void *user, const char *path, pv_string *bytes);

typedef struct pv_objects_options {
    size_t size;
    const char *source;            /* names the binary in findings */
    const char *architecture;      /* such as "arm64": take this slice, and refuse other objects. NULL takes all */
    pv_load_member_fn load_member; /* without one, a thin archive is refused */
    pv_field_fn on_field;
    void *user; /* for both callbacks, which only pv_objects_open calls */
} pv_objects_options;

typedef struct pv_objects pv_objects;

/* [alone, gives] Reads the tables of each object in a binary. The result refers to `data`, which must last as long.
 * An archive's members that are no objects are passed over, so there may be none. */
PV_API pv_status pv_objects_open(pv_context *context, const void *data, size_t size, const pv_objects_options *options,
                                 pv_objects **objects);
/* [alone, takes] Frees the objects, and all that they have lent. */
PV_API void pv_objects_free(pv_objects *objects);

/* A part of a linked ELF or Mach-O file that the loader maps. */
typedef struct pv_load_segment {
    uint64_t address, size; /* at link time */
    uint64_t file_offset;   /* from the object's start */
    bool executable;
    uint8_t reserved[7];
} pv_load_segment;

/* Later releases may add members at the end. */
typedef struct pv_object_info {
    const char *label;        /* the source, followed by (ARCHITECTURE) for a slice and (MEMBER) for a member */
    const char *architecture; /* "x86_64", "arm64" and so on, in every container; or "unknown" */
    pv_string build_id;       /* ELF's note, Mach-O's UUID, PE's GUID or wasm's section; empty if it has none */
    const pv_load_segment *segments;
    size_t segment_count;
    pv_container container;
    uint8_t pointer_size;
    bool big_endian;
    bool linked;       /* it is no object file */
    bool instrumented; /* it has a section of counters */
} pv_object_info;

/* [shared, lends] Describes an object, in the order of the file. NULL past the last. */
PV_API const pv_object_info *pv_objects_at(const pv_objects *objects, size_t index);

/* ---- Sections ---- */

/* What a section is for. The comments give its name in ELF. */
typedef enum pv_section_role {
    PV_FILE_TABLES_SECTION = 0,        /* __llvm_covmap */
    PV_MAPPINGS_SECTION = 1,           /* __llvm_covfun */
    PV_NAMES_SECTION = 2,              /* __llvm_prf_names */
    PV_RECORDS_SECTION = 3,            /* __llvm_prf_data */
    PV_COUNTERS_SECTION = 4,           /* __llvm_prf_cnts */
    PV_BITMAP_SECTION = 5,             /* __llvm_prf_bits */
    PV_CORRELATED_NAMES_SECTION = 6,   /* __llvm_covnames */
    PV_CORRELATED_RECORDS_SECTION = 7, /* __llvm_covdata */
    PV_PROBES_SECTION = 8,             /* .pseudo_probe_desc */
} pv_section_role;

/* [any, static] Returns what a container calls the sections of a role, or "unknown" if there is no such role. */
PV_API const char *pv_section_name(pv_container container, pv_section_role role);

/* Of the first section of its kind. The marks that the Windows runtime puts around a section are left out. */
typedef struct pv_section_content {
    size_t count;           /* of such sections; an object file may have one for each function. With 0 all is zero */
    uint64_t address, size; /* at link time */
    pv_string bytes;        /* inflated; empty if a debug file leaves them out */
    uint64_t reserved[3];
} pv_section_content;

/* [alone, lends] Finds a section of the object at `index`. PV_INVALID if it cannot be inflated, PV_UNSUPPORTED if it is
 * compressed with zstd, and PV_BAD_ARGUMENT if there is no such object or role. */
PV_API pv_status pv_objects_section(pv_objects *objects, size_t index, pv_section_role role,
                                    pv_section_content *content);
/* [alone, lends] The same for a section of DWARF, by its name in ELF, such as ".debug_str". */
PV_API pv_status pv_objects_dwarf_section(pv_objects *objects, size_t index, const char *name,
                                          pv_section_content *content);

/* ---- Functions ---- */

typedef enum pv_function_table {
    PV_COUNTED_FUNCTIONS = 0, /* the records of an instrumented build, with no names */
    PV_COVERED_FUNCTIONS = 1, /* the records of its coverage mapping, with no names */
    PV_PROBED_FUNCTIONS = 2,  /* the descriptors of pseudo probes, whose checksums are the hashes */
    PV_SYMBOL_NAMES = 3,      /* functions, vtables and source files in the symbol table, with no hash */
    PV_EXPORTED_NAMES = 4,    /* the same in ELF's dynamic symbol table, which stripping spares */
} pv_function_table;

/* `name` lasts until the objects are freed. It must not use the context. */
typedef void (*pv_object_function_fn)(void *user, uint64_t name_hash, uint64_t hash, pv_string name);

/* [alone, lends] Visits what one table lists, in all the objects that have it. The same function can come many times.
 * Fails as pv_objects_section does, and with PV_INVALID if the table is damaged. */
PV_API pv_status pv_objects_functions(pv_objects *objects, pv_function_table table, pv_object_function_fn visit,
                                      void *user);
