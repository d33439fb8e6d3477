/* Exit codes, memory, lists, strings and numbers. The command exits when memory runs out. */
#ifndef PROFVET_UTIL_BASICS_H
#define PROFVET_UTIL_BASICS_H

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

bool same_bytes(pv_string a, pv_string b);
/* As strcmp. */
int compare_bytes(pv_string a, pv_string b);
/* The first place of `part`, which is not empty, in `text`; or NULL. */
const char *find_text(pv_string text, const char *part);

static inline uint64_t saturating_sum(uint64_t a, uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }

/* For qsort, among uint64_t. */
int compare_numbers(const void *a, const void *b);

typedef struct decimal {
    char digits[20];
} decimal;

/* Faster than printf. The text is kept in `room`. */
static inline pv_string spell_decimal(uint64_t number, decimal *room) {
    size_t start = sizeof room->digits;
    for (; number || start == sizeof room->digits; number /= 10) room->digits[--start] = (char)('0' + (number % 10));
    return (pv_string){room->digits + start, sizeof room->digits - start};
}

/* Decimal digits and nothing else. */
bool parse_number(const char *text, uint64_t *value);

#endif
