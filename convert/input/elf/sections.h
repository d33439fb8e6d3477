/* What elf_file.c and debug_info.c share. It needs libelf. */
#ifndef PROFVET_INPUT_ELF_SECTIONS_H
#define PROFVET_INPUT_ELF_SECTIONS_H

#include "input/elf/elf_file.h"

#include <gelf.h>

typedef struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
} section;

/* A string table. Empty if that section is none, is compressed (elf_strptr would inflate it unasked), or does not end
 * with a NUL. */
pv_string strings_in(Elf *elf, size_t section_index);
/* NULL outside the table. */
const char *string_at(pv_string table, size_t offset);

/* The reads through which a section's bytes are parsed. Each removes what it reads from the front of `rest`, or
 * returns false if too little is left. */
bool take_bytes(pv_string *rest, uint64_t size, pv_string *taken);
bool take_number(pv_string *rest, size_t width, bool big_endian, uint64_t *value);
/* Up to a NUL, which is removed too. */
bool take_string(pv_string *rest, pv_string *text);

/* Empty unless it lies wholly within `bytes`. */
pv_string part_of(pv_string bytes, uint64_t offset, uint64_t size);
/* All from `offset` on; empty if that is past the end. */
pv_string rest_of(pv_string bytes, uint64_t offset);
bool ends_with_nul(pv_string bytes);

/* Start with a zeroed section. */
bool next_section(Elf *elf, section *at);

/* Sets the file's `inflated_size` from its headers. Complains and returns false if its sections overlap. */
bool measure_sections(elf_file *file);
/* Complains and returns false unless files of `size` bytes may inflate that far. */
bool may_inflate(const elf_file *file, uint64_t size, uint64_t inflated_size);

/* One long string can serve as the name of everything, so names are paid for each time that they are taken. */
typedef struct name_budget {
    const elf_file *file;
    uint64_t input_size, spent;
} name_budget;

name_budget budget_for(const elf_file *file);
/* Adds to it for another file that is read with the first. */
void raise_budget(name_budget *budget, uint64_t file_size);
/* Complains and returns false once it is spent. */
bool pay_for_name(name_budget *budget, size_t size);

#endif
