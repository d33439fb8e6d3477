/* The binary of --profiled-binary, whose debug info turns the addresses of a raw memory profile into frames. */
#ifndef PROFVET_INPUT_PROFILED_BINARY_H
#define PROFVET_INPUT_PROFILED_BINARY_H

#include "args/options.h"
#include "input/dwarf/source_map.h"

/* Zeroed, there is none. It must not move once it is open. */
typedef struct profiled_binary {
    const char *path;
    binary_file file;
    source_map *map; /* NULL until it is open */
    char *fault;
    pv_profiled_binary described; /* for the library */
    bool needed;                  /* some input was a raw memory profile */
} profiled_binary;

/* Its value is the profiled_binary. */
extern const option profiled_binary_option[];

/* Opens the file, if one is named, before any profile. Complains and returns false if it is of no use. */
bool open_profiled_binary(profiled_binary *binary, const pv_context *context);
void close_profiled_binary(profiled_binary *binary);

#endif
