/* The conventions that all of profvet's JSON shares, over Jansson. */
#ifndef PROFVET_PRINT_JSON_H
#define PROFVET_PRINT_JSON_H

#include "util/basics.h"

#include <jansson.h>

/* A decimal string, since hashes and counts need all 64 bits. */
json_t *json_count(uint64_t value);
/* Frees the text, which must be UTF-8. */
json_t *json_taking(char *text);
json_t *json_hex(pv_string bytes);
/* The text itself if it is UTF-8, else its escaped form. */
json_t *json_text(pv_string text);
/* Sets `key` to json_text, and `key`_hex to the bytes if they are not UTF-8. */
void json_set_name(json_t *object, const char *key, pv_string name);

/* Prints a value with no line end, and drops the reference to it. */
void print_json(FILE *stream, json_t *value, size_t flags);

#endif
