#include "print/bounded_output.h"

#include "print/escape.h"
#include "print/terminal.h"
#include "util/numbers.h"

printer printer_for(FILE *stream, uint64_t allowance) {
    return (printer){.stream = stream, .escapes = is_terminal(stream), .allowance = allowance};
}

bool reserve_output(printer *out, size_t size) {
    out->over |= size > out->allowance;
    if (!out->over) out->allowance -= size;
    return !out->over;
}

void put_bytes(printer *out, pv_string bytes) {
    if (bytes.size && reserve_output(out, bytes.size)) (void)fwrite_unlocked(bytes.data, 1, bytes.size, out->stream);
}

void put_name(printer *out, pv_string name) {
    if (!out->escapes) put_bytes(out, name);
    else if (reserve_output(out, name.size)) print_escaped(out->stream, name);
}

void put_number(printer *out, const char *before, uint64_t number) {
    decimal room;
    put_text(out, before);
    put_bytes(out, spell_decimal(number, &room));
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
    int size = vfprintf(out->stream, format, arguments);
    va_end(arguments);
    return size > 0 && reserve_output(out, (size_t)size) ? (size_t)size : 0;
}
