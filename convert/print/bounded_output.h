/* The text of a report that can be far larger than its input: a long name in many places, or deep indentation. */
#ifndef PROFVET_PRINT_BOUNDED_OUTPUT_H
#define PROFVET_PRINT_BOUNDED_OUTPUT_H

#include "job/job.h"

#include <stdio.h>

typedef struct printer {
    FILE *stream;
    bool escapes;       /* names, because the stream is a terminal */
    uint64_t allowance; /* in bytes */
    bool over;          /* it ran out, and nothing more is printed */
} printer;

/* Adds the finding for an output that passed the expansion limit. */
pv_status refuse_large_output(job *run);

printer printer_for(FILE *stream, uint64_t allowance);

/* Takes from the allowance. False once it is spent. */
bool reserve_output(printer *out, size_t size);
void put_bytes(printer *out, pv_string bytes);
static inline void put_text(printer *out, const char *text) { put_bytes(out, string_of(text)); }
void put_name(printer *out, pv_string name);
void put_json_string(printer *out, pv_string name);
/* `before`, then the number in decimal. */
void put_number(printer *out, const char *before, uint64_t number);
void put_spaces(printer *out, size_t count);
/* Returns the number of bytes. */
PRINTF_LIKE(2, 3) size_t put_format(printer *out, const char *format, ...);

#endif
