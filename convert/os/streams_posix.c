#include "os/streams.h"

#include <errno.h>
#include <fcntl.h>

FILE *begin_text(text_builder *builder) {
    builder->stream = allocated(open_memstream(&builder->text, &builder->size));
    return builder->stream;
}

char *end_text(text_builder *builder) {
    bool is_whole = !ferror(builder->stream);
    return allocated(fclose(builder->stream) == 0 && is_whole ? builder->text : NULL);
}

FILE *stream_to_copy_of(int descriptor) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    return copy < 0 ? NULL : allocated(fdopen(copy, "wb"));
}

int stream_errno(void) { return errno; }

void end_message(void) {}

void write_unshared(FILE *stream, pv_string bytes) {
    for (size_t i = 0; i < bytes.size; i++) putc_unlocked(bytes.data[i], stream);
}
