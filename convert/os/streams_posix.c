#include "os/streams.h"

FILE *begin_text(text_builder *builder) {
    builder->stream = allocated(open_memstream(&builder->text, &builder->size));
    return builder->stream;
}

char *end_text(text_builder *builder) {
    bool is_whole = !ferror(builder->stream);
    return allocated(fclose(builder->stream) == 0 && is_whole ? builder->text : NULL);
}

void write_unshared(FILE *stream, pv_string bytes) {
    for (size_t i = 0; i < bytes.size; i++) putc_unlocked(bytes.data[i], stream);
}
