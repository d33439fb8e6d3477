/* Each libarchive handle gets the one filter or format that the first bytes showed, and nothing else. */
#include "input/containers/unpack.h"
#include "input/containers/libarchive/gzip.h"
#include "os/libarchive/member_names.h"

#include <archive.h>
#include <archive_entry.h>

struct archive_reader {
    struct archive *handle;
    container_kind kind;
    byte_stream *source; /* NULL for a zip */
    struct archive_entry *entry;
    char *entry_damage;
    input_fault fault; /* after which nothing more can be read */
};

static la_ssize_t supply_block(struct archive *handle, void *source, const void **bytes) {
    (void)handle;
    pv_string block = next_block(source);
    *bytes = block.data;
    return (la_ssize_t)block.size;
}

/* The source's fault looks to libarchive like its end. Having reached that end, libarchive wanted more. */
static void note_failure(archive_reader *reader, input_fault *fault) {
    const char *what = container_name(reader->kind);
    if (reader->source && reader->source->ended) {
        copy_fault(fault, &reader->source->fault);
        set_cut(fault, what);
    }
    set_damaged(fault, what, archive_error_string(reader->handle));
}

/* libarchive stops in silence at bytes that it does not know. */
static void check_nothing_follows(archive_reader *reader, int64_t end, input_fault *fault) {
    if (!drain(reader->source)) copy_fault(fault, &reader->source->fault);
    if (reader->source->content_end > (uint64_t)end)
        set_damaged(fault, container_name(reader->kind),
                    reader->kind == TAR ? "other bytes follow its end; were two joined, or was a header overwritten?"
                                        : "other bytes follow its end");
}

static archive_reader *new_reader(container_kind kind, byte_stream *source, int (*enable)(struct archive *)) {
    archive_reader *reader = allocated(calloc(1, sizeof *reader));
    *reader = (archive_reader){.handle = allocated(archive_read_new()), .kind = kind, .source = source};
    /* A warning means that libarchive would run a program to do the work. */
    if (enable(reader->handle) != ARCHIVE_OK)
        set_fault(&reader->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE,
                  "this system's libarchive reads no %s by itself; unpack it first", container_name(kind));
    return reader;
}

static void open_source(archive_reader *reader) {
    if (reader->fault.status == PV_OK &&
        archive_read_open(reader->handle, reader->source, NULL, supply_block, NULL) != ARCHIVE_OK)
        note_failure(reader, &reader->fault);
}

void close_archive_reader(archive_reader *reader) {
    if (!reader) return;
    archive_read_free(reader->handle);
    clear_fault(&reader->fault);
    free(reader->entry_damage);
    free(reader);
}

/* ---- An entry's content ---- */

typedef struct entry_stream {
    byte_stream stream;
    archive_reader *reader;
    pv_string block; /* which waits while the hole before it is filled */
    uint64_t block_offset;
    bool has_last_block;
} entry_stream;

static bool fetch_block(entry_stream *content) {
    archive_reader *reader = content->reader;
    byte_stream *stream = &content->stream;
    const void *bytes = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    int result = archive_read_data_block(reader->handle, &bytes, &size, &offset);
    content->has_last_block = result == ARCHIVE_EOF;
    if (result != ARCHIVE_OK && result != ARCHIVE_EOF) { /* a zip's wrong CRC is only a warning */
        note_failure(reader, &stream->fault);
        if (result == ARCHIVE_FATAL) copy_fault(&reader->fault, &stream->fault);
        return false;
    }
    content->block = (pv_string){bytes, content->has_last_block ? 0 : size};
    if (content->has_last_block) content->block_offset = reader->kind == TAR ? stream->stated_size : 0;
    else content->block_offset = (uint64_t)offset;
    bool is_within = reader->kind != TAR || content->block_offset + size <= stream->stated_size;
    return content->block.size == 0 || (content->block_offset >= stream->position && is_within) ||
           set_damaged(&stream->fault, container_name(reader->kind), "the parts of a sparse member do not fit");
}

/* A sparse file comes without its holes. */
static pv_string next_content(byte_stream *stream) {
    static char zeros[BLOCK_SIZE]; /* not const, which would put it in the executable */
    entry_stream *content = (entry_stream *)stream;
    while (content->block.size == 0 && !content->has_last_block)
        if (!fetch_block(content)) return (pv_string){0};
    uint64_t hole = content->block_offset > stream->position ? content->block_offset - stream->position : 0;
    if (hole) return (pv_string){zeros, hole < sizeof zeros ? (size_t)hole : sizeof zeros};
    pv_string block = content->block;
    content->block.size = 0;
    return block;
}

static entry_stream *new_entry_stream(archive_reader *reader) {
    entry_stream *content = allocated(calloc(1, sizeof *content));
    content->stream.produce = next_content;
    content->reader = reader;
    return content;
}

byte_stream *stream_entry(archive_reader *reader) {
    byte_stream *stream = &new_entry_stream(reader)->stream;
    struct archive_entry *entry = reader->entry;
    stream->stated_size = (uint64_t)archive_entry_size(entry);
    if (reader->entry_damage) set_damaged(&stream->fault, container_name(reader->kind), reader->entry_damage);
    if (archive_entry_is_encrypted(entry))
        set_fault(&stream->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE, "the member is encrypted; unpack it first");
    const char *hard = archive_entry_hardlink(entry);
    if (hard || archive_entry_filetype(entry) == AE_IFLNK) {
        const char *target = hard ? hard : archive_entry_symlink(entry);
        set_fault(&stream->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE,
                  "the member is a %s link to %s, and has no content; exclude it, or pack the file itself (tar %s)",
                  hard ? "hard" : "symbolic", target ? target : "another file",
                  hard ? "--hard-dereference" : "--dereference");
    }
    return stream;
}

/* ---- Compressed files, which libarchive reads as one entry ---- */

static pv_string next_decompressed(byte_stream *stream) {
    archive_reader *reader = ((entry_stream *)stream)->reader;
    pv_string block = next_content(stream);
    if (block.size == 0 && stream->fault.status == PV_OK)
        check_nothing_follows(reader, archive_filter_bytes(reader->handle, -1), &stream->fault);
    return block;
}

static void close_decompressor(byte_stream *stream) { close_archive_reader(((entry_stream *)stream)->reader); }

/* False if there is nothing to read. */
static bool start_decompressing(archive_reader *reader) {
    enum { SOURCE_AND_ONE_FILTER = 2 };
    archive_read_support_format_raw(reader->handle);
    archive_read_support_format_empty(reader->handle);
    open_source(reader);
    if (reader->fault.status != PV_OK) return false;
    int filters = archive_filter_count(reader->handle);
    if (filters > SOURCE_AND_ONE_FILTER)
        return set_fault(&reader->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE,
                         "the %s holds another, and nested ones are not read; unpack it first",
                         container_name(reader->kind));
    int result = filters == SOURCE_AND_ONE_FILTER ? archive_read_next_header(reader->handle, &reader->entry) : 0;
    if (filters < SOURCE_AND_ONE_FILTER || result < ARCHIVE_OK) note_failure(reader, &reader->fault);
    return reader->fault.status == PV_OK && result == ARCHIVE_OK;
}

byte_stream *decompress(byte_stream *packed, container_kind kind) {
    static int (*const enablers[])(struct archive *) = {[XZ] = archive_read_support_filter_xz,
                                                        [ZSTD] = archive_read_support_filter_zstd,
                                                        [BZIP2] = archive_read_support_filter_bzip2};
    if (kind == GZIP) return decompress_gzip(packed);
    archive_reader *reader = new_reader(kind, packed, enablers[kind]);
    entry_stream *content = new_entry_stream(reader);
    content->stream.produce = next_decompressed;
    content->stream.release = close_decompressor;
    content->has_last_block = !start_decompressing(reader);
    copy_fault(&content->stream.fault, &reader->fault);
    return &content->stream;
}

/* ---- Archives ---- */

archive_reader *read_tar(byte_stream *source) {
    archive_reader *reader = new_reader(TAR, source, archive_read_support_format_tar);
    open_source(reader);
    return reader;
}

static archive_reader *opened_zip(archive_reader *reader, int result) {
    if (result != ARCHIVE_OK)
        set_fault(&reader->fault, PV_INVALID, PV_R_BAD_ARCHIVE,
                  "the zip archive has no directory at its end; is it cut off, or one part of several?");
    return reader;
}

archive_reader *read_zip_file(int descriptor) {
    archive_reader *reader = new_reader(ZIP, NULL, archive_read_support_format_zip_seekable);
    return opened_zip(reader, archive_read_open_fd(reader->handle, descriptor, BLOCK_SIZE));
}

archive_reader *read_zip_bytes(pv_string bytes) {
    archive_reader *reader = new_reader(ZIP, NULL, archive_read_support_format_zip_seekable);
    return opened_zip(reader, archive_read_open_memory(reader->handle, bytes.data, bytes.size));
}

/* libarchive takes a tar that is cut between two members for whole. */
static void check_tar_end(archive_reader *reader, input_fault *fault) {
    int64_t end = archive_read_header_position(reader->handle);
    check_nothing_follows(reader, end, fault);
    if (reader->source->position < (uint64_t)end + HEAD_SIZE) set_cut(fault, container_name(TAR));
}

static bool stands_for_file(struct archive_entry *entry) {
    unsigned type = archive_entry_filetype(entry);
    return type == AE_IFREG || type == AE_IFLNK || archive_entry_hardlink(entry);
}

static int read_header(archive_reader *reader) {
    int result = read_header_in_utf8(reader->handle, &reader->entry);
    const char *warning = result == ARCHIVE_WARN ? archive_error_string(reader->handle) : NULL;
    free(reader->entry_damage);
    /* A name in another encoding does no harm. */
    reader->entry_damage = warning && !strstr(warning, "convert") ? copy_text(warning) : NULL;
    return result == ARCHIVE_WARN ? ARCHIVE_OK : result;
}

const char *next_entry(archive_reader *reader, input_fault *fault) {
    int result = ARCHIVE_OK;
    while (reader->fault.status == PV_OK && (result = read_header(reader)) == ARCHIVE_OK) {
        if (!stands_for_file(reader->entry)) continue;
        const char *name = archive_entry_pathname(reader->entry);
        if (name) return name;
        set_damaged(&reader->fault, container_name(reader->kind), "a member's name cannot be read");
    }
    if (result == ARCHIVE_EOF && reader->kind == TAR) check_tar_end(reader, &reader->fault);
    if (result < ARCHIVE_OK) note_failure(reader, &reader->fault);
    copy_fault(fault, &reader->fault);
    return NULL;
}
