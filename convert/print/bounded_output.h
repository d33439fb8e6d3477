/* Prints a listing up to a limit. One can be far larger than its input, through deep indentation or a long name that
 * stands in many places. */
#ifndef PROFVET_PRINT_BOUNDED_OUTPUT_H
#define PROFVET_PRINT_BOUNDED_OUTPUT_H

#include "print/findings.h"

#include <stdio.h>

typedef struct printer {
    FILE *stream;
    bool escapes;       /* names are escaped, because the stream is a terminal */
    uint64_t allowance; /* in bytes */
    bool over;          /* the allowance ran out, and nothing more is printed */
    char *buffer;       /* see buffer_output */
    size_t buffered, buffer_size;
    void (*wait)(struct printer *out); /* for the stream, while another slice has it (in_slices.h); or NULL */
} printer;

printer printer_for(FILE *stream, uint64_t allowance);

/* A long listing has millions of small pieces, and a call to stdio for each would take most of its time. This has the
 * printer collect them, until end_buffering. */
void buffer_output(printer *out);
void end_buffering(printer *out);
/* Passes on what was collected, so that the caller can print to the stream itself. */
FILE *flushed_stream(printer *out);

/* Returns once no other slice prints. */
void await_turn(printer *out);

/* Takes from the allowance. False once it is spent. */
static inline bool reserve_output(printer *out, size_t size) {
    if (size > out->allowance) await_turn(out);
    out->over |= size > out->allowance;
    if (!out->over) out->allowance -= size;
    return !out->over;
}

/* For put_bytes, once the bytes are paid for and do not fit in the buffer. */
void put_past_buffer(printer *out, pv_string bytes);

static inline void put_bytes(printer *out, pv_string bytes) {
    if (bytes.size == 0 || !reserve_output(out, bytes.size)) return;
    if (bytes.size > out->buffer_size - out->buffered) {
        put_past_buffer(out, bytes);
        return;
    }
    memcpy(out->buffer + out->buffered, bytes.data, bytes.size);
    out->buffered += bytes.size;
}

static inline void put_text(printer *out, const char *text) { put_bytes(out, string_of(text)); }
/* Takes `cost` from the allowance. */
void put_escaped(printer *out, pv_string text, size_t cost);
void put_name(printer *out, pv_string name);
void put_decimal_number(printer *out, uint64_t number);
/* With a comma and a space between them. */
void put_decimal_list(printer *out, const uint64_t *numbers, size_t count);
/* All 16 digits, in lower case. */
void put_hex_number(printer *out, uint64_t number);

/* `before`, then the number in decimal. */
static inline void put_number(printer *out, const char *before, uint64_t number) {
    put_text(out, before);
    put_decimal_number(out, number);
}

void put_spaces(printer *out, size_t count);
/* Returns the number of bytes. */
PRINTF_LIKE(2, 3) size_t put_format(printer *out, const char *format, ...);

#endif
