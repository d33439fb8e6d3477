/* Decompressors and archive readers: libarchive/, or without_libarchive.c, in which each fails at once. */
#ifndef PROFVET_INPUT_CONTAINERS_UNPACK_H
#define PROFVET_INPUT_CONTAINERS_UNPACK_H

#include "input/containers/byte_stream.h"
#include "input/containers/container_kind.h"

/* Here and below, the source must outlive the result, and its fault becomes the result's. */
byte_stream *decompress(byte_stream *packed, container_kind kind);

typedef struct archive_reader archive_reader;

archive_reader *read_tar(byte_stream *source);
/* Only the directory at a zip's end says what it holds, so it cannot be streamed. */
archive_reader *read_zip_file(int descriptor);
archive_reader *read_zip_bytes(pv_string bytes);
void close_archive_reader(archive_reader *reader);

/* Passes over directories, devices and what is unread of the last member. The name lasts until the next call. NULL at
 * the end, and `fault` then says whether that is the archive's proper end. */
const char *next_entry(archive_reader *reader, input_fault *fault);
/* The content of that entry, for the caller to close. A link and an encrypted member have a fault. */
byte_stream *stream_entry(archive_reader *reader);

#endif
