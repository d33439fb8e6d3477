/* libdw reads only ELF, and DWARF is the same in every container. So that of a dSYM, a PE file or a wasm module is
 * copied into an ELF file in memory. */
#ifndef PROFVET_INPUT_DWARF_ELFUTILS_WRAP_IN_ELF_H
#define PROFVET_INPUT_DWARF_ELFUTILS_WRAP_IN_ELF_H

#include "input/binary_file.h"

/* For the caller to free. NULL after a complaint. */
char *wrap_in_elf(const binary_file *file, size_t *size);

#endif
