/* The bounds-checked cursor, through which every byte of input is read. Each read names its field, and that name
 * feeds both the error and the field listing of `explain`. A read that fails has reported why, and returns false.
 * proof/cursor.c has each function's contract. Comments that start with @ are the parts of that proof about loops. */
#ifndef PV_CORE_CUR_H
#define PV_CORE_CUR_H

#include "core/parse.h"
#include "core/saturate.h"

typedef struct pv_cur {
    const uint8_t *p; /* only core/ touches these two */
    size_t left;
    uint64_t offset;    /* of p, in the file or in the inflated bytes */
    uint64_t stream_at; /* the file offset of the zlib stream, or 0 outside one */
    const char *region; /* what ends where the cursor does ("the names section"); NULL for the file */
    pv_parse *ps;
} pv_cur;

static inline pv_cur pv_cur_open(pv_parse *ps, const void *data, size_t size) {
    return (pv_cur){.p = data, .left = size, .ps = ps};
}

static inline size_t pv_left(const pv_cur *c) { return c->left; }
static inline bool pv_at_end(const pv_cur *c) { return c->left == 0; }

static inline pv_place pv_here(const pv_cur *c) {
    return c->stream_at ? (pv_place){PV_IN_COMPRESSED, c->stream_at, c->offset} : pv_offset_place(c->offset);
}

/* The unread bytes, for comparing or hashing as a whole. Parsers do not index them. */
static inline pv_string pv_unread(const pv_cur *c) { return (pv_string){(const char *)c->p, c->left}; }

/* Loads an integer of `width` bytes, 1 to 8. It checks no bounds, so only core/ may use it on input. Compilers make
 * each case one load. */
static inline uint64_t pv_load(const uint8_t *p, size_t width, bool big_endian) {
    uint64_t value = 0;
    if (width == 8) {
        memcpy(&value, p, 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        value = __builtin_bswap64(value);
#endif
    } else if (width == 4) {
        value = p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
    } else if (width == 2) {
        value = p[0] | (uint32_t)p[1] << 8;
    } else {
        //@ loop assigns i, value;
        for (size_t i = 0; i < width; i++) value |= (uint64_t)p[i] << (8 * i);
    }
    return PV_UNLIKELY(big_endian) ? __builtin_bswap64(value) >> ((64 - (8 * width)) % 64) : value;
}

/* The integer of `width` bytes at `offset` in bytes that a cursor has handed out. 0 if it is not all there. */
static inline uint64_t pv_uint_in(pv_string bytes, size_t offset, size_t width, bool big_endian) {
    if (offset > bytes.size || width > bytes.size - offset) return 0;
    return pv_load((const uint8_t *)bytes.data + offset, width, big_endian);
}

PV_COLD void pv_report_short(const pv_cur *c, uint64_t count, size_t size, const char *field);
PV_COLD void pv_explain_span(const pv_cur *span, pv_field_kind kind, const char *field, uint64_t value);

/* Whether `count` items of `size` bytes remain. Reports nothing. */
static inline bool pv_has(const pv_cur *c, uint64_t count, size_t size) {
    uint64_t bytes;
    return !__builtin_mul_overflow(count, size, &bytes) && bytes <= c->left;
}

/* Checks a count before memory is taken for it: each item needs at least `size` bytes. */
PV_MUST_USE static inline bool pv_need(const pv_cur *c, uint64_t count, size_t size, const char *field) {
    if (pv_has(c, count, size)) return true;
    pv_report_short(c, count, size, field);
    return false;
}

/* Moves past `size` bytes, which must be in bounds, so only core/ may use it. An empty cursor's `p` may be NULL. */
static inline void pv_move_on(pv_cur *c, size_t size) {
    c->p = size ? c->p + size : c->p;
    c->left -= size;
    c->offset += size;
}

/* Moves `count` items of `size` bytes from `c` to `child`, which cannot read past them. Explains nothing. */
PV_MUST_USE static inline bool pv_take(pv_cur *c, uint64_t count, size_t size, const char *region, pv_cur *child) {
    if (!pv_need(c, count, size, region)) return false;
    size_t bytes = (size_t)count * size;
    *child = (pv_cur){c->p, bytes, c->offset, c->stream_at, region, c->ps};
    pv_move_on(c, bytes);
    return true;
}

/* A copy of `c` that starts `distance` bytes on. False, with nothing reported, if that is past the end. */
PV_MUST_USE static inline bool pv_ahead(const pv_cur *c, uint64_t distance, pv_cur *moved) {
    if (distance > c->left) return false;
    moved->p = distance ? c->p + distance : c->p;
    moved->left = c->left - (size_t)distance;
    moved->offset = c->offset + distance;
    moved->stream_at = c->stream_at;
    moved->region = c->region;
    moved->ps = c->ps;
    return true;
}

/* pv_uint's rare cases: the input is too short, or `explain` is listing the fields. */
PV_COLD PV_MUST_USE bool pv_uint_slowly(pv_cur *c, size_t width, const char *field, uint64_t *value);

/* An unsigned integer of `width` bytes, in the input's byte order. */
PV_MUST_USE static inline bool pv_uint(pv_cur *c, size_t width, const char *field, uint64_t *value) {
    if (PV_UNLIKELY(width > c->left || pv_explaining(c->ps))) return pv_uint_slowly(c, width, field, value);
    *value = pv_load(c->p, width, c->ps->big_endian);
    pv_move_on(c, width);
    return true;
}

PV_MUST_USE static inline bool pv_u64(pv_cur *c, const char *field, uint64_t *value) {
    return pv_uint(c, 8, field, value);
}

PV_MUST_USE static inline bool pv_u32(pv_cur *c, const char *field, uint32_t *value) {
    uint64_t wide;
    if (!pv_uint(c, 4, field, &wide)) return false;
    *value = (uint32_t)wide;
    return true;
}

/* `count` integers of `width` bytes, as a new array in `arena`. */
PV_MUST_USE bool pv_uint_array(pv_cur *c, uint64_t count, size_t width, const char *field, pv_arena *arena,
                               uint64_t **values);

/* An unsigned LEB128 number. Parsers call pv_uleb, which reads one of a single byte itself. */
PV_MUST_USE bool pv_long_uleb(pv_cur *c, const char *field, uint64_t *value);

PV_MUST_USE static inline bool pv_uleb(pv_cur *c, const char *field, uint64_t *value) {
    return c->left > 0 && c->p[0] < 0x80 ? pv_uint(c, 1, field, value) : pv_long_uleb(c, field, value);
}

/* The strings that these return point into the input. */
PV_MUST_USE static inline bool pv_span(pv_cur *c, uint64_t size, pv_field_kind kind, const char *field,
                                       pv_string *string) {
    pv_cur span;
    if (!pv_explaining(c->ps)) {
        if (!pv_need(c, size, 1, field)) return false;
        *string = (pv_string){(const char *)c->p, (size_t)size};
        pv_move_on(c, (size_t)size);
        return true;
    }
    if (!pv_take(c, size, 1, field, &span)) return false;
    *string = pv_unread(&span);
    pv_explain_span(&span, kind, field, 0);
    return true;
}

PV_MUST_USE static inline bool pv_bytes(pv_cur *c, uint64_t size, const char *field, pv_string *bytes) {
    return pv_span(c, size, PV_FIELD_BYTES, field, bytes);
}

PV_MUST_USE static inline bool pv_text(pv_cur *c, uint64_t size, const char *field, pv_string *text) {
    return pv_span(c, size, PV_FIELD_TEXT, field, text);
}

/* Returns how many bytes come before the next `byte`, or the end. Most lines are short, so the first bytes are searched
 * a word at a time, which is faster than calling memchr. */
static inline size_t pv_distance_to(const pv_cur *c, char byte) {
    enum { SHORT = 24 };
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    const uint64_t low_bits = ones * 0x7f;
    size_t at = 0;
    //@ loop assigns at; loop invariant at % 8 == 0 && at <= c->left;
    for (; c->left >= SHORT && at < SHORT; at += 8) {
        uint64_t word = pv_load(c->p + at, 8, false) ^ (ones * (uint8_t)byte);
        uint64_t zeros = ~(((word & low_bits) + low_bits) | word | low_bits);
        if (zeros) return at + ((size_t)__builtin_ctzll(zeros) / 8);
    }
    const uint8_t *found = c->left ? memchr(c->p + at, byte, c->left - at) : NULL;
    return found ? (size_t)(found - c->p) : c->left;
}

PV_MUST_USE bool pv_c_string(pv_cur *c, const char *field, pv_string *text);
/* Up to the next `separator`, which is consumed, or to the end. Explains nothing. */
pv_string pv_until(pv_cur *c, char separator, bool *separated);

/* Fetches input ahead of the cursor. The processor cannot predict reads that jump by a stored length. */
PV_PREFETCHER pv_prefetch_input(const pv_cur *c) {
    enum { AHEAD = 2048, LINE = 64, LINES = 6 };
    if (c->left < AHEAD + (LINES * LINE)) return;
    //@ loop assigns line;
    for (size_t line = 0; line < LINES; line++) __builtin_prefetch(c->p + AHEAD + (line * LINE));
}

/* Passes over bytes whose value does not matter. */
PV_MUST_USE bool pv_skip(pv_cur *c, uint64_t size, const char *field);
/* Passes over any zero bytes, and returns how many. */
size_t pv_skip_zeros(pv_cur *c, const char *field);

/* Looks at an integer `distance` bytes on. False, with nothing reported, if it is not all there. */
PV_MUST_USE static inline bool pv_peek(const pv_cur *c, uint64_t distance, size_t width, uint64_t *value) {
    if (distance > c->left || width > c->left - distance) return false;
    *value = pv_load(c->p + distance, width, c->ps->big_endian);
    return true;
}

/* Moves past `count` 8-byte integers, and lists each for `explain`. */
PV_COLD PV_MUST_USE bool pv_explain_counts(pv_cur *c, uint64_t count, const char *field);

/* pv_uint_array for 8-byte integers, with their sum, which stops at 2^64-1. */
PV_MUST_USE static inline bool pv_count_array(pv_cur *c, uint64_t count, const char *field, pv_arena *arena,
                                              uint64_t **values, uint64_t *sum) {
    *sum = 0;
    if (!pv_need(c, count, 8, field)) return false;
    uint64_t *array = *values = pv_arena_alloc(arena, count, 8);
    if (!array) return false;
    const uint8_t *from = c->p;
    bool big_endian = c->ps->big_endian;
    uint64_t total = 0;
    //@ loop assigns i, total, array[0 .. count - 1];
    for (size_t i = 0; from && i < count; i++)
        total = pv_add_sat(total, array[i] = pv_load(from + (8 * i), 8, big_endian));
    *sum = total;
    if (pv_explaining(c->ps)) return pv_explain_counts(c, count, field);
    pv_move_on(c, 8 * (size_t)count);
    return true;
}

/* Fails with trailing-data if any bytes are left. */
PV_MUST_USE bool pv_expect_end(const pv_cur *c);

#endif
