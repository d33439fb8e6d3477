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

/* Faster than printf. The text is kept in `room`. */
static inline pv_string spell_decimal(uint64_t number, decimal *room) {
    size_t start = sizeof room->digits;
    for (; number || start == sizeof room->digits; number /= 10) room->digits[--start] = (char)('0' + (number % 10));
    return (pv_string){room->digits + start, sizeof room->digits - start};
}

/* Decimal digits and nothing else. */
bool parse_number(const char *text, uint64_t *value);

#endif
