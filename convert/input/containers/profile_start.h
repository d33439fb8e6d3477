/* Unpacking a profile into memory, but nothing else: a log or a bomb is refused by its start. */
#ifndef PROFVET_INPUT_CONTAINERS_PROFILE_START_H
#define PROFVET_INPUT_CONTAINERS_PROFILE_START_H

#include "input/containers/byte_stream.h"

/* Replaces the buffer's content. False after a fault, which the stream has. */
bool unpack_profile(byte_stream *content, uint64_t limit, file_buffer *buffer);

#endif
