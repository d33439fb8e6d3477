#include "input/containers/byte_stream.h"

#include "os/descriptor.h"
#include "os/system.h"

#include <errno.h>

typedef struct descriptor_stream {
    byte_stream stream;
    int descriptor;
    char block[BLOCK_SIZE];
} descriptor_stream;

static pv_string read_block(byte_stream *stream) {
    descriptor_stream *file = (descriptor_stream *)stream;
    size_t size;
    if (!read_piece(file->descriptor, file->block, sizeof file->block, &size))
        judge_read(&stream->fault, READ_FAILED, errno, "", 0);
    return (pv_string){file->block, size};
}

byte_stream *stream_descriptor(int descriptor) {
    descriptor_stream *file = allocated(malloc(sizeof *file));
    file->stream = (byte_stream){.produce = read_block};
    file->descriptor = descriptor;
    return &file->stream;
}

void close_stream(byte_stream *stream) {
    if (!stream) return;
    if (stream->release) stream->release(stream);
    clear_fault(&stream->fault);
    free(stream);
}

static size_t size_without_padding(pv_string block) {
    if (block.size == 0 || (!block.data[0] && memcmp(block.data, block.data + 1, block.size - 1) == 0)) return 0;
    while (!block.data[block.size - 1]) block.size--;
    return block.size;
}

static pv_string produce(byte_stream *stream) {
    pv_string block = stream->ended || stream->fault.status != PV_OK ? (pv_string){0} : stream->produce(stream);
    size_t content = size_without_padding(block);
    if (content) stream->content_end = stream->position + content;
    stream->position += block.size;
    stream->ended = block.size == 0;
    return block;
}

pv_string peek_head(byte_stream *stream) {
    stream->peeked.data = stream->head;
    while (stream->peeked.size < HEAD_SIZE) {
        pv_string block = produce(stream);
        if (block.size == 0) break;
        size_t room = HEAD_SIZE - stream->peeked.size;
        size_t taken = block.size < room ? block.size : room;
        memcpy(stream->head + stream->peeked.size, block.data, taken);
        stream->peeked.size += taken;
        stream->unread = (pv_string){block.data + taken, block.size - taken};
    }
    return stream->peeked;
}

pv_string next_block(byte_stream *stream) {
    pv_string *held = stream->peeked.size ? &stream->peeked : &stream->unread;
    pv_string block = *held;
    held->size = 0;
    return block.size ? block : produce(stream);
}

bool drain(byte_stream *stream) {
    while (next_block(stream).size) {}
    return stream->fault.status == PV_OK;
}

/* realloc moves a large block without copying it, so no more is in use than has been filled. */
static bool make_room(file_buffer *buffer, uint64_t size, uint64_t expected) {
    if (size < buffer->capacity) return true;
    uint64_t capacity = (size <= expected ? expected : size + (size / 2)) + 1;
    if (capacity > PTRDIFF_MAX || !fits_in_memory((size_t)capacity)) return false;
    char *data = realloc(buffer->data, (size_t)capacity);
    if (!data) return false;
    buffer->data = data;
    buffer->capacity = (size_t)capacity;
    return true;
}

bool append_blocks(byte_stream *stream, uint64_t enough, uint64_t limit, file_buffer *buffer) {
    uint64_t expected = stream->stated_size < enough ? stream->stated_size : enough;
    read_result result = stream->stated_size > limit ? READ_TOO_LARGE : READ_DONE;
    if (result == READ_DONE && !make_room(buffer, buffer->size, expected)) result = READ_NO_MEMORY;
    while (result == READ_DONE && buffer->size < enough) {
        pv_string block = next_block(stream);
        if (block.size == 0) break;
        if (block.size > limit - buffer->size) result = READ_TOO_LARGE;
        else if (!make_room(buffer, (uint64_t)buffer->size + block.size, expected)) result = READ_NO_MEMORY;
        if (result != READ_DONE) break;
        memcpy(buffer->data + buffer->size, block.data, block.size);
        buffer->size += block.size;
    }
    if (buffer->data) buffer->data[buffer->size] = '\0';
    return judge_read(&stream->fault, result, 0, "", limit) && stream->fault.status == PV_OK;
}
