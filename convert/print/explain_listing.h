/* The fields that a parser reads, as a listing in file order. */
#ifndef PROFVET_PRINT_EXPLAIN_LISTING_H
#define PROFVET_PRINT_EXPLAIN_LISTING_H

#include "print/bounded_output.h"

/* Zeroed but for `out` and `memory_limit`, it is empty. */
typedef struct field_list {
    printer out; /* rows are paid for when they are collected */
    uint64_t memory_limit;
    bool over_memory_limit;

    uint64_t from, to; /* only fields that start between these offsets are collected */
    LIST(struct listed_field) fields;
    LIST(char) texts;     /* their descriptions and functions, each after a NUL */
    LIST(char) function;  /* of the field collected last, as the profile has it */
    size_t function_text; /* its place in `texts` */
    bool kept_last;       /* the latest field was collected, so a meaning belongs to it */
    uint64_t listed_end;  /* of the bytes printed so far */
    char *last_function;  /* of the field printed last */
} field_list;

static inline bool is_cut_short(const field_list *list) { return list->out.over || list->over_memory_limit; }

void print_field_heading(FILE *stream);

void begin_window(field_list *list, uint64_t from, uint64_t to);
/* A pv_field_fn. */
void collect_field(void *list, const pv_field *field);
/* Prints the collected fields that start before `end`, unless a limit was passed. */
void end_window(field_list *list, uint64_t end);

/* Accounts for the bytes after the last field, and frees the list. */
void finish_fields(field_list *list, uint64_t file_size);

#endif
