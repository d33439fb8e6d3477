#include "print/bounded_output.h"

#include "print/escape.h"
#include "print/terminal.h"
#include "util/numbers.h"

printer printer_for(FILE *stream, uint64_t allowance) {
    return (printer){.stream = stream, .escapes = is_terminal(stream), .allowance = allowance};
}

void buffer_output(printer *out) {
    enum { BUFFER_SIZE = 256 * 1024 };
    out->buffer = allocated(malloc(BUFFER_SIZE));
    out->buffer_size = BUFFER_SIZE;
}

FILE *flushed_stream(printer *out) {
    if (out->buffered) (void)fwrite(out->buffer, 1, out->buffered, out->stream);
    out->buffered = 0;
    return out->stream;
}

void end_buffering(printer *out) {
    flushed_stream(out);
    free(out->buffer);
    out->buffer = NULL;
    out->buffer_size = 0;
}

void put_past_buffer(printer *out, pv_string bytes) { (void)fwrite(bytes.data, 1, bytes.size, flushed_stream(out)); }

void put_name(printer *out, pv_string name) {
    if (!out->escapes) put_bytes(out, name);
    else if (reserve_output(out, name.size)) print_escaped(flushed_stream(out), name);
}

void put_decimal_number(printer *out, uint64_t number) {
    decimal room;
    if (number < 10) put_bytes(out, (pv_string){&"0123456789"[number], 1}); /* most counts, and no call to memcpy */
    else put_bytes(out, spell_decimal(number, &room));
}

void put_hex_number(printer *out, uint64_t number) {
    char digits[16];
    for (size_t i = 0; i < sizeof digits; i++) digits[i] = "0123456789abcdef"[(number >> (60 - (4 * i))) & 15];
    put_bytes(out, (pv_string){digits, sizeof digits});
}

void put_spaces(printer *out, size_t count) {
    static const char spaces[] = "                                                                ";
    for (size_t size; count && !out->over; count -= size) {
        size = count < sizeof spaces - 1 ? count : sizeof spaces - 1;
        put_bytes(out, (pv_string){spaces, size});
    }
}

size_t put_format(printer *out, const char *format, ...) {
    if (out->over) return 0;
    va_list arguments;
    va_start(arguments, format);
    int size = vfprintf(flushed_stream(out), format, arguments);
    va_end(arguments);
    return size > 0 && reserve_output(out, (size_t)size) ? (size_t)size : 0;
}
