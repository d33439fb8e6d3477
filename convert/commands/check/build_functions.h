/* Reads from binaries what the library compares a profile with. Each function appends to a description, or complains
 * and returns false if the binary is damaged or has nothing of the kind. */
#ifndef PROFVET_COMMANDS_CHECK_BUILD_FUNCTIONS_H
#define PROFVET_COMMANDS_CHECK_BUILD_FUNCTIONS_H

#include "input/binary_file.h"
#include "os/sightings.h"

/* Zeroed but for its profile, it is empty. */
typedef struct build_functions {
    const pv_profile *profile; /* decides which tables are read, and how names are spelled */
    LIST(pv_build_function) functions;
    bool lacks_hashes; /* in some binary */
    LIST(pv_code_line) lines;
    sightings seen_lines, seen_names;
} build_functions;

typedef bool (*read_functions_fn)(const binary_file *file, build_functions *found);

/* Records or probe descriptors. A binary that has none is no fault here: it sets `lacks_hashes`. */
bool read_hashes(const binary_file *file, build_functions *found);
/* Symbols, source files and the strings of the debug info. */
bool read_names(const binary_file *file, build_functions *found);
/* Hashes, also from the debug info of a correlated build; or for line-based samples, lines and names. */
bool read_for_staleness(const binary_file *file, build_functions *found);
/* Hashes or else names, of the functions that can tell this binary from others. */
bool read_distinctive(const binary_file *file, build_functions *found);

/* Leaves it empty. */
void free_build_functions(build_functions *found);

#endif
