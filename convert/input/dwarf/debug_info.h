/* The records that -profile-correlate=debug-info leaves in DWARF, through libdw. */
#ifndef PROFVET_INPUT_DWARF_DEBUG_INFO_H
#define PROFVET_INPUT_DWARF_DEBUG_INFO_H

#include "input/binary_file.h"

/* Its strings are valid during the visit only. */
typedef struct debug_function {
    pv_binary_function record;
    const char *linkage_name, *file; /* NULL if not stated, or not asked for */
    int line;
} debug_function;

typedef void (*debug_function_fn)(void *user, const debug_function *function);

/* Visits every description, also those of a function that the linker discarded or that another unit repeats. Complains
 * and returns false if the debug info is damaged or has none. It opens the .dwo files of split DWARF. */
bool read_debug_functions(const binary_file *file, bool with_origins, debug_function_fn visit, void *user);

#endif
