/* Numbers: ordering, adding, spelling and parsing. */
#ifndef PROFVET_UTIL_NUMBERS_H
#define PROFVET_UTIL_NUMBERS_H

#include "profvet.h"

/* For qsort: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline uint64_t saturating_sum(uint64_t a, uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }

typedef struct decimal {
    char digits[20];
} decimal;

/* Stores the digits so that they stop at `end`, and returns where they start. */
static inline char *spell_decimal_before(char *end, uint64_t number) {
    do {
        *--end = (char)('0' + (number % 10));
    } while (number /= 10);
    return end;
}

/* Faster than printf. The text is kept in `room`. */
static inline pv_string spell_decimal(uint64_t number, decimal *room) {
    char *end = room->digits + sizeof room->digits;
    const char *start = spell_decimal_before(end, number);
    return (pv_string){start, (size_t)(end - start)};
}

/* Decimal digits and nothing else. */
bool parse_number(const char *text, uint64_t *value);

#endif
