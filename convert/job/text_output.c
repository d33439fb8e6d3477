#include "job/text_output.h"

#include "os/system.h"
#include "print/escape.h"

const char *write_text(void *user, const void *bytes, size_t size) {
    text_output *out = user;
    FILE *stream = output_stream(&out->file);
    if (!stream || !is_terminal(stream)) return output_write(&out->file, bytes, size);
    for (const char *next = bytes; size > 0; next++, size--) {
        if (*next != '\n') {
            APPEND(&out->line, *next);
            continue;
        }
        print_escaped(stream, (pv_string){out->line.items, out->line.count});
        fputc('\n', stream);
        out->line.count = 0;
    }
    return NULL;
}
