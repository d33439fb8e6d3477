/* JSON that is printed as it is made, for a value too large to build as a tree. Jansson still encodes every string that
 * needs escapes. `key` is a plain word, or NULL within an array. */
#ifndef PROFVET_PRINT_JSON_STREAM_H
#define PROFVET_PRINT_JSON_STREAM_H

#include "print/json.h"

typedef struct json_stream {
    FILE *file;
    uint64_t allowance; /* in bytes; an escape counts as many */
    bool over;          /* it ran out, and nothing more is printed */
    bool after_value;
    size_t size;
    char buffer[1 << 16];
} json_stream;

/* `bracket` is one of {[ and then one of }]. */
void stream_open(json_stream *out, const char *key, char bracket);
void stream_close(json_stream *out, char bracket);
/* The next item or bracket starts a line. */
void stream_new_line(json_stream *out, bool item_follows);

void stream_integer(json_stream *out, const char *key, uint64_t value);
/* As json_count, json_hex, json_text and json_set_name. */
void stream_count(json_stream *out, const char *key, uint64_t value);
void stream_hex(json_stream *out, const char *key, pv_string bytes);
void stream_text(json_stream *out, const char *key, pv_string text);
void stream_name(json_stream *out, const char *key, pv_string name);
/* What those two take from the allowance. */
uint64_t cost_of_streaming(pv_string text);
/* Drops the reference to the value. */
void stream_value(json_stream *out, const char *key, json_t *value, size_t flags);

void stream_flush(json_stream *out);

#endif
