#include "input/containers/libarchive/gzip.h"

#include "input/containers/container_kind.h"

#define ZLIB_CONST
#include <zlib.h>

typedef struct gzip_stream {
    byte_stream stream;
    byte_stream *packed;
    z_stream zlib;
    bool between_parts; /* gzip files that are joined make one */
    char block[BLOCK_SIZE];
} gzip_stream;

/* False at the end of the packed bytes. */
static bool refill(gzip_stream *gzip) {
    if (gzip->zlib.avail_in) return true;
    pv_string block = next_block(gzip->packed);
    gzip->zlib.next_in = (const Bytef *)block.data;
    gzip->zlib.avail_in = (uInt)block.size;
    return block.size > 0;
}

/* False if no other part follows. */
static bool start_part(gzip_stream *gzip) {
    if (!refill(gzip)) return copy_fault(&gzip->stream.fault, &gzip->packed->fault);
    gzip->between_parts = false;
    if (*gzip->zlib.next_in != 0) return inflateReset(&gzip->zlib) == Z_OK;
    uint64_t end = gzip->packed->position - gzip->packed->unread.size - gzip->zlib.avail_in;
    if (!drain(gzip->packed)) return copy_fault(&gzip->stream.fault, &gzip->packed->fault);
    if (gzip->packed->content_end > end)
        set_damaged(&gzip->stream.fault, container_name(GZIP), "other bytes follow its end");
    return false;
}

static pv_string inflate_block(byte_stream *stream) {
    gzip_stream *gzip = (gzip_stream *)stream;
    z_stream *zlib = &gzip->zlib;
    zlib->next_out = (Bytef *)gzip->block;
    zlib->avail_out = sizeof gzip->block;
    while (zlib->avail_out == sizeof gzip->block && (!gzip->between_parts || start_part(gzip))) {
        refill(gzip); /* even with no more input, output may be left */
        int result = inflate(zlib, Z_NO_FLUSH);
        gzip->between_parts = result == Z_STREAM_END;
        if (result == Z_OK || result == Z_STREAM_END) continue;
        copy_fault(&stream->fault, &gzip->packed->fault);
        if (result == Z_BUF_ERROR) set_cut(&stream->fault, container_name(GZIP));
        else set_damaged(&stream->fault, container_name(GZIP), zlib->msg);
        return (pv_string){0};
    }
    return (pv_string){gzip->block, sizeof gzip->block - zlib->avail_out};
}

static void end_inflating(byte_stream *stream) { inflateEnd(&((gzip_stream *)stream)->zlib); }

byte_stream *decompress_gzip(byte_stream *packed) {
    enum { WITH_GZIP_HEADER = 16 };
    gzip_stream *gzip = allocated(calloc(1, sizeof *gzip));
    gzip->stream = (byte_stream){.produce = inflate_block, .release = end_inflating};
    gzip->packed = packed;
    if (inflateInit2(&gzip->zlib, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK)
        judge_read(&gzip->stream.fault, READ_NO_MEMORY, 0, "", 0);
    return &gzip->stream;
}
