/* Stands in for libarchive/, and refuses each container by name. */
#include "input/containers/unpack.h"

struct archive_reader {
    container_kind kind;
};

static void refuse(input_fault *fault, container_kind kind) {
    set_fault(fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE,
              "this profvet was built without libarchive, and reads no %s; unpack it first", container_name(kind));
}

byte_stream *decompress(byte_stream *packed, container_kind kind) {
    (void)packed;
    byte_stream *stream = allocated(calloc(1, sizeof *stream));
    refuse(&stream->fault, kind);
    return stream;
}

static archive_reader *new_reader(container_kind kind) {
    archive_reader *reader = allocated(malloc(sizeof *reader));
    reader->kind = kind;
    return reader;
}

archive_reader *read_tar(byte_stream *source) {
    (void)source;
    return new_reader(TAR);
}

archive_reader *read_zip_file(int descriptor) {
    (void)descriptor;
    return new_reader(ZIP);
}

archive_reader *read_zip_bytes(pv_string bytes) {
    (void)bytes;
    return new_reader(ZIP);
}

void close_archive_reader(archive_reader *reader) { free(reader); }

const char *next_entry(archive_reader *reader, input_fault *fault) {
    refuse(fault, reader->kind);
    return NULL;
}

byte_stream *stream_entry(archive_reader *reader) { return decompress(NULL, reader->kind); }
