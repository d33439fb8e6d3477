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
} printer;

printer printer_for(FILE *stream, uint64_t allowance);

/* Takes from the allowance. False once it is spent. */
bool reserve_output(printer *out, size_t size);
void put_bytes(printer *out, pv_string bytes);
static inline void put_text(printer *out, const char *text) { put_bytes(out, string_of(text)); }
void put_name(printer *out, pv_string name);
/* `before`, then the number in decimal. */
void put_number(printer *out, const char *before, uint64_t number);
void put_spaces(printer *out, size_t count);
/* Returns the number of bytes. */
PRINTF_LIKE(2, 3) size_t put_format(printer *out, const char *format, ...);

#endif
