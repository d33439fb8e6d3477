/* Memory and strings for the command, which exits when memory runs out. */
#ifndef PROFVET_UTIL_H
#define PROFVET_UTIL_H

#include "profvet.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* For qsort: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

enum { EXIT_DONE = 0, EXIT_FINDING = 1, EXIT_USAGE = 2 };

/* Passes on what an allocation returned, unless that is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *block);

/* These return memory for the caller to free. */
char *copy_text(const char *text);
/* With a NUL added. */
char *copy_bytes(pv_string bytes);
PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);
PRINTF_LIKE(1, 0) char *vformat_text(const char *format, va_list arguments);
char *hex_of(pv_string bytes);

/* A growing array. Zeroed, it is empty; free its `items`. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot stand in parentheses */                      \
        size_t count, capacity;                                                                                        \
    }
#define APPEND(list, ...)                                                                                              \
    ((list)->items = (__typeof__((list)->items))room_for_one((void *)(list)->items, (list)->count, &(list)->capacity,  \
                                                             sizeof *(list)->items),                                   \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

void *room_for_one(void *items, size_t count, size_t *capacity, size_t item_size);

typedef LIST(char *) word_list;
/* Frees the words too. */
void free_words(word_list *words);

static inline pv_string string_of(const char *text) { return (pv_string){text, strlen(text)}; }
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* Decimal digits and nothing else. */
bool parse_number(const char *text, uint64_t *value);

#endif
