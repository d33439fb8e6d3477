/* The one JSON writer. It prints values as they come, so no report is held in memory, and integers keep all 64 bits.
 * In each call, `key` is a plain word that needs no escapes, or NULL for an item of an array. */
#ifndef PROFVET_PRINT_JSON_STREAM_H
#define PROFVET_PRINT_JSON_STREAM_H

#include "print/bounded_output.h"

/* Set the first two members, zero the rest, and end with stream_flush. */
typedef struct json_stream {
    FILE *file;
    uint64_t allowance; /* bytes of output; escapes, and objects unless `indented`, cost extra for their time */
    bool indented;      /* llvm-profdata's layout: each value on its own line */
    bool keeps_utf8;    /* otherwise the output is printable ASCII, so that no name can act on a terminal */
    bool over;          /* the allowance ran out, and nothing more is printed */
    bool after_value;
    size_t depth, size;
    char buffer[1 << 16];
} json_stream;

void stream_flush(json_stream *out);

/* For llvm-profdata's JSON within a listing. The stream borrows the listing's allowance until the second call. */
void begin_llvm_json(json_stream *out, printer *listing);
void end_llvm_json(json_stream *out, printer *listing);

/* `bracket` is one of {[ and then one of }]. */
void stream_open(json_stream *out, const char *key, char bracket);
void stream_close(json_stream *out, char bracket);
/* The next item or bracket starts a line. */
void stream_new_line(json_stream *out, bool item_follows);
/* Closes the outermost object, ends the line and flushes. */
void stream_end(json_stream *out);

void stream_bool(json_stream *out, const char *key, bool value);
void stream_integer(json_stream *out, const char *key, uint64_t value);
/* A finite number, to ten digits. A whole one ends in ".0", so that readers always give it the same type. */
void stream_real(json_stream *out, const char *key, double value);
/* A decimal string, since many readers round a bare number of more than 53 bits. */
void stream_count(json_stream *out, const char *key, uint64_t value);
void stream_hex(json_stream *out, const char *key, pv_string bytes);
/* The text itself if it is UTF-8, and otherwise the form that print_escaped gives it. */
void stream_text(json_stream *out, const char *key, pv_string text);
void stream_string(json_stream *out, const char *key, const char *text);
/* As stream_text. A name that is not UTF-8 is followed by its exact bytes, under `key`_hex. */
void stream_name(json_stream *out, const char *key, pv_string name);
/* What stream_text or stream_name takes from the allowance. */
uint64_t cost_of_streaming(pv_string text);

#endif
