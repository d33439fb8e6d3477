/* Whole-array operations on a cursor's bytes, as little-endian 64-bit words. They neither move the cursor, nor
 * explain, nor report: each is false if the cursor holds too little. */
#ifndef PV_CORE_BULK_H
#define PV_CORE_BULK_H

#include "core/cur.h"

enum { PV_MOST_COLUMNS = 9 };

/* Some words of each row of a table. A row's value in a column is (word - bias) & mask. */
typedef struct pv_columns {
    size_t row_size, count;
    size_t offset[PV_MOST_COLUMNS];
    uint64_t mask[PV_MOST_COLUMNS], bias[PV_MOST_COLUMNS];
    bool ends_with_address; /* the last column is a whole word, to which the bias does not apply where it was 0 */
} pv_columns;

PV_MUST_USE bool pv_copy_columns(const pv_cur *table, size_t rows, const pv_columns *columns, uint64_t *values);
bool pv_same_columns(const pv_cur *table, size_t rows, const pv_columns *columns, const uint64_t *values);

/* `count` words, from byte `from` of a section, that belong to an array in memory. */
typedef struct pv_run {
    uint64_t *to;
    size_t from, count;
} pv_run;

typedef struct pv_word_sum {
    uint64_t sum;  /* may have wrapped */
    uint64_t bits; /* all the words, ORed */
} pv_word_sum;

PV_MUST_USE bool pv_sum_runs(const pv_cur *section, const pv_run *runs, size_t count, pv_word_sum *result);
/* The caller has ruled out overflow. */
PV_MUST_USE bool pv_add_runs(const pv_cur *section, const pv_run *runs, size_t count, uint64_t weight);

#endif
