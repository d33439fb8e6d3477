/* Large files, read where the system keeps them. */
#ifndef PROFVET_OS_MAPPED_FILE_H
#define PROFVET_OS_MAPPED_FILE_H

#include "util/text.h"

/* Maps a whole regular file for reading; an empty one gives no bytes. False if it fails, and errno says why. If the
 * file shrinks meanwhile, the command says so and exits with an error. */
bool map_descriptor(int descriptor, uint64_t size, pv_string *bytes);
/* Accepts no bytes. */
void unmap_bytes(pv_string bytes);

#endif
