#include "core/bulk.h"

#include "os/vectors.h"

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

/* The masks are applied once, at the end, which leaves the registers to the loop. */
PV_ALWAYS_INLINE bool same_rows(const uint8_t *row, size_t rows, const pv_columns *columns, size_t plain, bool biased,
                                bool address, const uint64_t *values) {
    enum { ROWS_AHEAD = 32 };
    uint64_t differences[PV_MOST_COLUMNS] = {0};
    size_t row_size = columns->row_size;
    for (; rows > 0; rows--, row += row_size) {
        if (rows > ROWS_AHEAD) {
            __builtin_prefetch(row + (ROWS_AHEAD * row_size));
            __builtin_prefetch(values + (ROWS_AHEAD * plain));
        }
        for (size_t j = 0; j < plain; j++)
            differences[j] |= (word_at(row + columns->offset[j]) - (biased ? columns->bias[j] : 0)) ^ *values++;
        if (!address) continue;
        uint64_t was = *values++;
        differences[plain] |= word_at(row + columns->offset[plain]) ^ (was + (was ? columns->bias[plain] : 0));
    }
    uint64_t any = 0;
    for (size_t j = 0; j < plain + address; j++) any |= differences[j] & columns->mask[j];
    return any == 0;
}

bool pv_same_columns(const pv_cur *table, size_t rows, const pv_columns *columns, const uint64_t *values) {
    if (!holds_rows(table, rows, columns)) return false;
    bool address = columns->ends_with_address;
    size_t plain = columns->count - address;
    bool biased = false;
    for (size_t j = 0; j < plain; j++) biased |= columns->bias[j] != 0;
    /* The usual case as constants, so that the compiler unrolls a row. */
    if (plain != 5 || biased) return same_rows(table->p, rows, columns, plain, true, address, values);
    return address ? same_rows(table->p, rows, columns, 5, false, true, values)
                   : same_rows(table->p, rows, columns, 5, false, false, values);
}

/* The loops below are plain C that compilers turn into vector instructions. Each is compiled once more in a PV_WIDE
 * function, for the usual case. */

static bool holds(const pv_cur *section, pv_extent extent) {
    return extent.from <= section->left && extent.size <= section->left - extent.from;
}

PV_ALWAYS_INLINE void sum_words(const uint8_t *from, size_t count, bool big_endian, pv_word_sum *result) {
    uint64_t sum = 0;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = pv_load(from + (8 * i), 8, big_endian);
        sum += word;
        bits |= word;
    }
    result->sum += sum;
    result->bits |= bits;
}

PV_WIDE static void sum_words_wide(const uint8_t *from, size_t count, pv_word_sum *result) {
    sum_words(from, count, false, result);
}

bool pv_sum_words(const pv_cur *section, const pv_extent *extents, size_t count, pv_word_sum *result) {
    const pv_parse *ps = section->ps;
    *result = (pv_word_sum){0};
    for (size_t i = 0; i < count; i++) {
        if (!holds(section, extents[i])) return false;
        const uint8_t *from = section->p + extents[i].from;
        if (ps->big_endian) sum_words(from, extents[i].size / 8, true, result);
        else if (ps->ctx->wide_vectors) sum_words_wide(from, extents[i].size / 8, result);
        else sum_words(from, extents[i].size / 8, false, result);
    }
    return true;
}

/* `size` is at most 255, so that the count can be as narrow as the bytes. */
static uint8_t count_zeros_in_block(const uint8_t *from, size_t size, uint8_t *strays) {
    uint8_t zeros = 0;
    uint8_t others = 0;
    for (size_t i = 0; i < size; i++) {
        zeros = (uint8_t)(zeros + (from[i] == 0));
        others |= (uint8_t)(from[i] + 1) & 0xfe;
    }
    *strays |= others;
    return zeros;
}

bool pv_count_zero_bytes(const pv_cur *section, const pv_extent *extents, size_t count, uint64_t *zeros) {
    enum { BLOCK = 240 };
    uint8_t strays = 0;
    *zeros = 0;
    for (size_t i = 0; i < count; i++) {
        if (!holds(section, extents[i])) return false;
        const uint8_t *from = section->p + extents[i].from;
        for (size_t at = 0; at < extents[i].size; at += BLOCK)
            *zeros += count_zeros_in_block(from + at, (size_t)pv_min(BLOCK, extents[i].size - at), &strays);
    }
    return strays == 0;
}

/* pv_add_sat without a branch or an unsigned comparison, which vectors lack. */
PV_ALWAYS_INLINE uint64_t add_stopping(uint64_t a, uint64_t b) {
    uint64_t sum = a + b;
    uint64_t carry = ((a & b) | ((a | b) & ~sum)) >> 63;
    return sum | (0 - carry);
}

PV_ALWAYS_INLINE void add_words(uint64_t *restrict to, const uint8_t *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = add_stopping(to[i], word_at(from + (8 * i)));
}

PV_WIDE static void add_words_wide(uint64_t *restrict to, const uint8_t *restrict from, size_t count) {
    add_words(to, from, count);
}

void pv_add_words(uint64_t *to, const pv_cur *section, uint64_t weight) {
    const pv_parse *ps = section->ps;
    size_t count = section->left / 8;
    if (weight != 1 || ps->big_endian) {
        for (size_t i = 0; i < count; i++)
            to[i] = pv_add_sat(to[i], pv_mul_sat(pv_load(section->p + (8 * i), 8, ps->big_endian), weight));
    } else if (ps->ctx->wide_vectors) {
        add_words_wide(to, section->p, count);
    } else {
        add_words(to, section->p, count);
    }
}

PV_ALWAYS_INLINE void add_where_zero(uint64_t *restrict to, const uint8_t *restrict from, size_t count,
                                     uint64_t weight) {
    for (size_t i = 0; i < count; i++) to[i] = add_stopping(to[i], weight & (0 - (uint64_t)(from[i] == 0)));
}

PV_WIDE static void add_where_zero_wide(uint64_t *restrict to, const uint8_t *restrict from, size_t count,
                                        uint64_t weight) {
    add_where_zero(to, from, count, weight);
}

void pv_add_where_zero(uint64_t *to, const pv_cur *section, uint64_t weight) {
    if (section->ps->ctx->wide_vectors) add_where_zero_wide(to, section->p, section->left, weight);
    else add_where_zero(to, section->p, section->left, weight);
}

void pv_or_bytes(uint8_t *to, const pv_cur *section) {
    const uint8_t *from = section->p;
    size_t count = section->left;
    for (size_t i = 0; i < count; i++) to[i] |= from[i];
}
