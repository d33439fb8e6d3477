#include "core/bulk.h"

static uint64_t word_at(const uint8_t *p) { return pv_load(p, 8, false); }

static bool holds_rows(const pv_cur *table, size_t rows, const pv_columns *columns) {
    for (size_t j = 0; j < columns->count; j++)
        if (columns->offset[j] + 8 > columns->row_size) return false;
    return pv_has(table, rows, columns->row_size);
}

static uint64_t value_in(const uint8_t *row, const pv_columns *columns, size_t column) {
    return (word_at(row + columns->offset[column]) - columns->bias[column]) & columns->mask[column];
}

bool pv_copy_columns(const pv_cur *table, size_t rows, const pv_columns *columns, uint64_t *values) {
    if (!holds_rows(table, rows, columns)) return false;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns->count; j++)
            *values++ = value_in(table->p + (i * columns->row_size), columns, j);
    return true;
}

static inline bool same_rows(const uint8_t *row, size_t rows, const pv_columns *columns, size_t plain, bool address,
                             const uint64_t *values) {
    uint64_t differences = 0;
    for (size_t i = 0; i < rows; i++, row += columns->row_size) {
        enum { ROWS_AHEAD = 32 };
        if (i + ROWS_AHEAD < rows) {
            __builtin_prefetch(row + (ROWS_AHEAD * columns->row_size));
            __builtin_prefetch(values + (ROWS_AHEAD * plain));
        }
        for (size_t j = 0; j < plain; j++) differences |= value_in(row, columns, j) ^ *values++;
        if (!address) continue;
        uint64_t was = *values++;
        differences |=
            word_at(row + columns->offset[plain]) ^ (was + (columns->bias[plain] & (0 - (uint64_t)(was != 0))));
    }
    return differences == 0;
}

bool pv_same_columns(const pv_cur *table, size_t rows, const pv_columns *columns, const uint64_t *values) {
    if (!holds_rows(table, rows, columns)) return false;
    bool address = columns->ends_with_address;
    size_t plain = columns->count - address;
    /* The usual width as a constant, so that the compiler unrolls a row. */
    if (plain != 5) return same_rows(table->p, rows, columns, plain, address, values);
    return address ? same_rows(table->p, rows, columns, 5, true, values)
                   : same_rows(table->p, rows, columns, 5, false, values);
}

/* Short runs leave the processor's own prefetcher behind. */
PV_PREFETCHER look_ahead(const pv_cur *section, const pv_run *run, const pv_run *end, bool writing) {
    enum { RUNS_AHEAD = 8, LINE = 64, LINES = 4 };
    if (end - run <= RUNS_AHEAD) return;
    run += RUNS_AHEAD;
    for (size_t at = 0; at < (size_t)LINE * LINES && at < 8 * run->count && run->from + at < section->left;
         at += LINE) {
        __builtin_prefetch(section->p + run->from + at);
        if (writing) __builtin_prefetch(run->to + (at / 8), 1);
    }
}

static bool holds_run(const pv_cur *section, const pv_run *run) {
    return run->from <= section->left && run->count <= (section->left - run->from) / 8;
}

bool pv_sum_runs(const pv_cur *section, const pv_run *runs, size_t count, pv_word_sum *result) {
    uint64_t sum = 0;
    uint64_t bits = 0;
    for (const pv_run *run = runs; run < runs + count; run++) {
        if (!holds_run(section, run)) return false;
        look_ahead(section, run, runs + count, false);
        const uint8_t *from = section->p + run->from;
        for (size_t i = 0; i < run->count; i++) {
            sum += word_at(from + (8 * i));
            bits |= word_at(from + (8 * i));
        }
    }
    *result = (pv_word_sum){sum, bits};
    return true;
}

static inline void add_words(uint64_t *restrict to, const uint8_t *restrict from, size_t count, uint64_t weight) {
    for (size_t i = 0; i < count; i++) to[i] += word_at(from + (8 * i)) * weight;
}

bool pv_add_runs(const pv_cur *section, const pv_run *runs, size_t count, uint64_t weight) {
    for (const pv_run *run = runs; run < runs + count; run++) {
        if (!holds_run(section, run)) return false;
        look_ahead(section, run, runs + count, true);
        /* Without the multiplication, the loop becomes vector adds. */
        if (weight == 1) add_words(run->to, section->p + run->from, run->count, 1);
        else add_words(run->to, section->p + run->from, run->count, weight);
    }
    return true;
}
