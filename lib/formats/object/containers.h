/* What the readers of the containers share. Each function that returns false has reported why. */
#ifndef PV_FORMATS_OBJECT_CONTAINERS_H
#define PV_FORMATS_OBJECT_CONTAINERS_H

#include "core/str.h"
#include "formats/object/object.h"

/* ---- One object. Each fills in `object` from a cursor over the whole of it, whose magic number is known. ---- */

PV_MUST_USE bool pv_read_elf(const pv_cur *file, pv_object *object);
PV_MUST_USE bool pv_read_mach_o(const pv_cur *file, pv_object *object);
PV_MUST_USE bool pv_read_coff(const pv_cur *file, pv_object *object);
PV_MUST_USE bool pv_read_pe(const pv_cur *file, pv_object *object);
PV_MUST_USE bool pv_read_wasm(const pv_cur *file, pv_object *object);

/* ---- Several objects ---- */

/* Hands a member or a slice back to the walk. */
typedef struct pv_part_visitor {
    bool (*visit)(void *user, pv_string name, const pv_cur *content); /* with no content for a thin member */
    void *user;
} pv_part_visitor;

PV_MUST_USE bool pv_read_archive(const pv_cur *file, const pv_part_visitor *members);
/* Visits the slices that `choice` asks for, by the names of their architectures. */
PV_MUST_USE bool pv_read_universal(const pv_cur *file, const pv_object_visitor *choice, const pv_part_visitor *slices);

/* ---- Architectures ---- */

/* "unknown" for a number that has no name here. */
const char *pv_elf_architecture(uint64_t machine, bool is_64_bit, bool big_endian);
const char *pv_mach_o_architecture(uint64_t cpu_type, uint64_t cpu_subtype);
/* NULL for a number that is no machine's. */
const char *pv_coff_architecture(uint64_t machine);
/* Whether two names are of one processor, as arm64, arm64e and aarch64 are. */
bool pv_same_processor(const char *a, const char *b);

/* ---- Sections ---- */

/* Keeps a copy of `section` if its name gives it a role, and otherwise only explains it. */
PV_MUST_USE bool pv_add_section(pv_object *object, pv_string name, pv_object_section section);
bool pv_has_role(const pv_object *object, pv_string name);
/* Lists the bytes of a section that nothing will look into. */
void pv_explain_section(const pv_cur *content, pv_string name);

/* ---- Reading tables ---- */

/* The `count` items of `size` bytes that an offset in a header points to. */
PV_MUST_USE bool pv_part_at(const pv_cur *file, uint64_t offset, uint64_t count, size_t size, const char *region,
                            pv_cur *part);

typedef struct pv_table_field {
    const char *name;
    uint8_t width_32, width_64; /* 0 where files of that width lack the field */
} pv_table_field;

/* Reads consecutive integers into `values`. */
PV_MUST_USE bool pv_read_fields(pv_cur *c, const pv_table_field *fields, size_t count, bool is_64_bit,
                                uint64_t *values);

/* A name in a field of `size` bytes, which is padded with NULs. */
PV_MUST_USE bool pv_padded_name(pv_cur *c, size_t size, const char *field, pv_string *name);

/* The name at `offset` in a table of strings, cut to `longest` bytes. `referrer` is the place of the offset. */
PV_MUST_USE bool pv_table_string(const pv_cur *strings, uint64_t offset, size_t longest, pv_place referrer,
                                 pv_string *name);

/* No name with a role is this long, and many headers can share one endless name. */
enum { PV_LONGEST_SECTION_NAME = 64 };

#endif
