/* A binary as libdw will see it, for the checks that come before libdw reads it. */
#ifndef PROFVET_INPUT_DWARF_ELFUTILS_ELF_VIEW_H
#define PROFVET_INPUT_DWARF_ELFUTILS_ELF_VIEW_H

#include "input/binary_file.h"

#include <gelf.h>

typedef struct elf_view {
    const binary_file *file; /* that complaints name */
    Elf *elf;
    uint64_t size, inflated_size; /* the second is of all compressed sections */
    char *wrapper;                /* for a file that is no ELF file */
} elf_view;

/* Complains and returns false if it cannot, or if the sections overlap. Close it either way. */
bool open_elf_view(const binary_file *file, elf_view *view);
void close_elf_view(elf_view *view);

/* Has libelf inflate the section of this name, if it is compressed. `bytes` is empty if there is none. Complains and
 * returns false if it cannot. */
bool inflate_section(const elf_view *view, const char *name, pv_string *bytes);

typedef struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
} section;

/* A string table. Empty if that section is none, is compressed (elf_strptr would inflate it unasked), or does not end
 * with a NUL. */
pv_string strings_in(Elf *elf, size_t section_index);

/* All from `offset` on; empty if that is past the end. */
pv_string rest_of(pv_string bytes, uint64_t offset);
bool ends_with_nul(pv_string bytes);

/* Start with a zeroed section. */
bool next_section(Elf *elf, section *at);

/* Sets `inflated_size` from the headers. Complains and returns false if the sections overlap. */
bool measure_sections(elf_view *view);
/* Complains and returns false unless files of `size` bytes may inflate that far. */
bool may_inflate(const binary_file *file, uint64_t size, uint64_t inflated_size);

#endif
