/* The binaries that an option names. A folder stands for the instrumented programs and libraries below it. */
#ifndef PROFVET_INPUT_BINARY_LIST_H
#define PROFVET_INPUT_BINARY_LIST_H

#include "util/text.h"

typedef struct named_binary {
    char *path;
    pv_string build_id; /* a copy; empty if it has none */
    bool instrumented;
    pv_container container;
} named_binary;

/* Zeroed, it is empty. It keeps no file open. */
typedef LIST(named_binary) binary_list;

/* Lists each binary once, however many links lead to it.
 * Complains and returns false if a named file is no binary, if a folder cannot be read, or if one holds no
 * instrumented binary. Free the list either way. */
bool list_binaries(const pv_context *context, const word_list *paths, binary_list *binaries);
/* The same for a caller that reads coverage mappings, and judges damage itself. What is damaged is listed in silence,
 * as is any named file that does not open. A folder's debug files are not, since they lack the functions' names. */
bool list_binaries_to_cover(const pv_context *context, const word_list *paths, binary_list *binaries);
void free_binaries(binary_list *binaries);

/* NULL if none has this ID, or if it is empty. */
const named_binary *binary_with_id(const binary_list *binaries, pv_string build_id);

#endif
