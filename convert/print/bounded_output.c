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

void await_turn(printer *out) {
    void (*wait)(printer *) = out->wait;
    out->wait = NULL;
    if (wait) wait(out);
}

FILE *flushed_stream(printer *out) {
    await_turn(out);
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

void put_escaped(printer *out, pv_string text, size_t cost) {
    await_turn(out);
    if (reserve_output(out, cost)) print_escaped(flushed_stream(out), text);
}

void put_name(printer *out, pv_string name) {
    if (out->escapes) put_escaped(out, name, name.size);
    else put_bytes(out, name);
}

void put_decimal_number(printer *out, uint64_t number) {
    decimal room;
    if (number < 10) put_bytes(out, (pv_string){&"0123456789"[number], 1}); /* most counts, and no call to memcpy */
    else put_bytes(out, spell_decimal(number, &room));
}

void put_decimal_list(printer *out, const uint64_t *numbers, size_t count) {
    enum { AT_ONCE = 32, SEPARATOR = 2 };
    char text[AT_ONCE * (SEPARATOR + sizeof(decimal))];
    for (size_t first = 0; first < count; first += AT_ONCE) {
        char *start = text + sizeof text;
        for (size_t i = count - first < AT_ONCE ? count : first + AT_ONCE; i > first; i--) {
            start = spell_decimal_before(start, numbers[i - 1]) - SEPARATOR;
            start[0] = ',';
            start[1] = ' ';
        }
        if (first == 0) start += SEPARATOR;
        put_bytes(out, (pv_string){start, (size_t)(text + sizeof text - start)});
    }
}

/* Spreads the digits over the bytes of a word, and turns all of them into characters at once. */
static void put_eight_hex_digits(printer *out, uint64_t number) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t word = (number | number << 16) & UINT64_C(0x0000ffff0000ffff);
    word = (word | word << 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word | word << 4) & (15 * ones);
    uint64_t letters = ((word + (6 * ones)) >> 4) & ones;
    word += ('0' * ones) + (('a' - '0' - 10) * letters);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    put_bytes(out, (pv_string){(const char *)&word, sizeof word});
}

void put_hex_number(printer *out, uint64_t number) {
    put_eight_hex_digits(out, number >> 32);
    put_eight_hex_digits(out, number & UINT32_MAX);
}

void put_spaces(printer *out, size_t count) {
    static const char spaces[] = "                                                                ";
    for (size_t size; count && !out->over; count -= size) {
        size = count < sizeof spaces - 1 ? count : sizeof spaces - 1;
        put_bytes(out, (pv_string){spaces, size});
    }
}

size_t put_format(printer *out, const char *format, ...) {
    await_turn(out);
    if (out->over) return 0;
    va_list arguments;
    va_start(arguments, format);
    int size = vfprintf(flushed_stream(out), format, arguments);
    va_end(arguments);
    return size > 0 && reserve_output(out, (size_t)size) ? (size_t)size : 0;
}
