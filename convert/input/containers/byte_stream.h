/* Bytes that come block by block: from a file, from a decompressor or from an archive's member. */
#ifndef PROFVET_INPUT_CONTAINERS_BYTE_STREAM_H
#define PROFVET_INPUT_CONTAINERS_BYTE_STREAM_H

#include "input/input_fault.h"

/* A tar header, which is the most that it takes to tell a container. */
enum { HEAD_SIZE = 512, BLOCK_SIZE = 64 << 10 };

/* Each kind of stream has this as its first member. */
typedef struct byte_stream {
    /* The block lasts until the next call. An empty one ends the stream, with or without a fault. */
    pv_string (*produce)(struct byte_stream *stream);
    void (*release)(struct byte_stream *stream); /* or NULL */
    uint64_t stated_size;                        /* 0 if unknown */

    input_fault fault;
    bool ended;
    uint64_t position;    /* after the last block that was produced */
    uint64_t content_end; /* after the last byte so far that is not 0, since tapes and pipes pad with zeros */
    char head[HEAD_SIZE];
    pv_string peeked, unread; /* in `head`, and the rest of the block that completed it */
} byte_stream;

/* The descriptor stays open. */
byte_stream *stream_descriptor(int descriptor);
void close_stream(byte_stream *stream);

/* The first HEAD_SIZE bytes, or all if there are fewer. They stay to be read. Call it before next_block. */
pv_string peek_head(byte_stream *stream);
/* Empty at the end, and after a fault. */
pv_string next_block(byte_stream *stream);
/* Reads to the end, where the checksums are. False after a fault. */
bool drain(byte_stream *stream);

/* Appends blocks until the stream ends or the buffer has `enough` bytes, and puts a NUL after them. False after a
 * fault, which more than `limit` bytes are too. */
bool append_blocks(byte_stream *stream, uint64_t enough, uint64_t limit, file_buffer *buffer);

#endif
