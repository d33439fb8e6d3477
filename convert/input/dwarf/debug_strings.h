/* The library inflates only zlib. Debug info may also be compressed with zstd, which a recent libelf reads. */
#ifndef PROFVET_INPUT_DWARF_DEBUG_STRINGS_H
#define PROFVET_INPUT_DWARF_DEBUG_STRINGS_H

#include "input/binary_file.h"

/* An ELF file's .debug_str, for the caller to free. Complains and returns false if it cannot be inflated. */
bool copy_zstd_debug_strings(const binary_file *file, pv_string *strings);

#endif
