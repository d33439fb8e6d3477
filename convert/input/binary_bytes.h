/* The bytes of a binary. They are mapped, since only a few pages of a large one are read. */
#ifndef PROFVET_INPUT_BINARY_BYTES_H
#define PROFVET_INPUT_BINARY_BYTES_H

#include "util/text.h"

typedef struct mapped_binary {
    const char *path;
    int descriptor;
    pv_string bytes;
    LIST(pv_string) members; /* of a thin archive */
} mapped_binary;

/* Returns NULL, or the reason why it cannot. Unmap it either way. No output will replace the file. */
const char *map_binary(const char *path, mapped_binary *binary);
void unmap_binary(mapped_binary *binary);

/* A pv_load_member_fn, whose `user` is the archive's mapped_binary. */
const char *load_thin_member(void *user, const char *path, pv_string *bytes);

#endif
