/* Reading a file or a pipe piece by piece. */
#ifndef PROFVET_OS_DESCRIPTOR_H
#define PROFVET_OS_DESCRIPTOR_H

#include "util/text.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT };

/* "-" is standard input. It waits for a FIFO's writer. Negative if it fails, and errno says why. */
int open_for_reading(const char *path);
/* Sets `*got` to 0 at the end. False if it fails, and errno says why. */
bool read_piece(int descriptor, char *room, size_t size, size_t *got);

/* Negative for a pipe or a terminal. */
int64_t position_of(int descriptor);
void move_to(int descriptor, int64_t position);

#endif
