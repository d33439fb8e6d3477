/* Whole-array operations on a cursor's bytes. They neither move the cursor, nor explain, nor report, and those that
 * return a bool are false if the cursor holds too little. They use wide vectors if the context says that there are. */
#ifndef PV_CORE_BULK_H
#define PV_CORE_BULK_H

#include "core/cur.h"

enum { PV_MOST_COLUMNS = 9 };

/* Some little-endian words of each row of a table. A row's value in a column is (word - bias) & mask. */
typedef struct pv_columns {
    size_t row_size, count;
    size_t offset[PV_MOST_COLUMNS];
    uint64_t mask[PV_MOST_COLUMNS], bias[PV_MOST_COLUMNS];
    bool ends_with_address; /* the bias does not apply to the last column where that was 0 */
} pv_columns;

PV_MUST_USE bool pv_copy_columns(const pv_cur *table, size_t rows, const pv_columns *columns, uint64_t *values);
bool pv_same_columns(const pv_cur *table, size_t rows, const pv_columns *columns, const uint64_t *values);

/* Some bytes of a section. */
typedef struct pv_extent {
    size_t from, size;
} pv_extent;

typedef struct pv_word_sum {
    uint64_t sum;  /* may have wrapped */
    uint64_t bits; /* all the words, ORed */
} pv_word_sum;

PV_MUST_USE bool pv_sum_words(const pv_cur *section, const pv_extent *extents, size_t count, pv_word_sum *result);
/* Also false if some byte is neither 00 nor ff. */
PV_MUST_USE bool pv_count_zero_bytes(const pv_cur *section, const pv_extent *extents, size_t count, uint64_t *zeros);

/* Each takes the whole section, and `to` has an item for each of its words or bytes. Sums stop at 2^64-1. */
void pv_add_words(uint64_t *to, const pv_cur *section, uint64_t weight);
void pv_add_where_zero(uint64_t *to, const pv_cur *section, uint64_t weight);
void pv_or_bytes(uint8_t *to, const pv_cur *section);

#endif
