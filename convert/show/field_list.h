/* The parsers' trace as a listing in file order. */
#ifndef PROFVET_SHOW_FIELD_LIST_H
#define PROFVET_SHOW_FIELD_LIST_H

#include "base/basics.h"

#include <stdio.h>

/* Zeroed, it is empty. */
typedef struct field_list {
    uint64_t from, to; /* only fields that start between these offsets are collected */
    LIST(struct listed_field) fields;
    word_list functions;
    bool kept_last;      /* the latest field was collected, so a meaning belongs to it */
    uint64_t listed_end; /* of the bytes printed so far */
    char *last_function; /* of the field printed last */
} field_list;

/* A pv_field_fn. */
void collect_field(void *list, const pv_field *field);

void print_field_heading(FILE *stream);
/* Prints and forgets the collected fields. */
void print_fields(FILE *stream, field_list *list);
/* Accounts for the bytes after the last field, and frees the list. */
void finish_fields(FILE *stream, field_list *list, uint64_t file_size);

#endif
