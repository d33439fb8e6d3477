#include "core/cur.h"

#include "core/str.h"

#include "core/saturate.h"

#include <stdio.h>

void pv_report_short(const pv_cur *c, uint64_t count, size_t size, const char *field) {
    char needed[64];
    uint64_t bytes = pv_mul_sat(count, size);
    if (bytes == UINT64_MAX) snprintf(needed, sizeof needed, "%" PRIu64 " x %zu bytes", count, size);
    else snprintf(needed, sizeof needed, "%" PRIu64 " byte%s", bytes, pv_plural(bytes));

    if (c->region)
        pv_flag(c->ps, PV_R_OVERRUN, pv_here(c), "%s needs %s, with only %zu left in %s; a size or count is damaged",
                field, needed, c->left, c->region);
    else
        pv_flag(c->ps, PV_R_TRUNCATED, pv_offset_place(c->offset + c->left),
                "cut off in %s: it needs %s from byte %" PRIu64 ", and the file has %" PRIu64
                "; was the write or the copy interrupted?",
                field, needed, c->offset, c->offset + c->left);
}

void pv_explain_span(const pv_cur *span, pv_field_kind kind, const char *field, uint64_t value) {
    if (span->left == 0) return;
    pv_explain(
        span->ps,
        (pv_field){.kind = kind, .place = pv_here(span), .bytes = pv_unread(span), .name = field, .value = value});
}

/* Moves past `size` bytes, which must be in bounds, and returns a cursor over them. */
static pv_cur advance(pv_cur *c, size_t size) {
    pv_cur span = *c;
    span.left = size;
    pv_move_on(c, size);
    return span;
}

bool pv_uint_slowly(pv_cur *c, size_t width, const char *field, uint64_t *value) {
    pv_cur span;
    if (!pv_take(c, 1, width, field, &span)) return false;
    *value = pv_load(span.p, width, c->ps->big_endian);
    if (pv_explaining(c->ps)) pv_explain_span(&span, PV_FIELD_NUMBER, field, *value);
    return true;
}

bool pv_uint_array(pv_cur *c, uint64_t count, size_t width, const char *field, pv_arena *arena, uint64_t **values) {
    pv_cur span;
    if (!pv_take(c, count, width, field, &span)) return false;
    uint64_t *array = pv_arena_alloc(arena, count, sizeof *array);
    if (!array) return false;
    *values = array;
    //@ loop assigns i, array[0 .. count - 1], POSITION(&span); loop invariant SOUND(&span);
    for (size_t i = 0; i < count; i++)
        if (!pv_uint(&span, width, field, &array[i])) return false;
    return true;
}

bool pv_explain_counts(pv_cur *c, uint64_t count, const char *field) {
    uint64_t ignored;
    //@ loop assigns i, ignored, POSITION(c); loop invariant MOVED_ON(c);
    for (uint64_t i = 0; i < count; i++)
        if (!pv_u64(c, field, &ignored)) return false;
    return true;
}

/* The size of the number in the first 4 bytes, or 0 if it is longer. Lengths vary at random, so this cuts the number
 * off after the first byte with a clear top bit, and joins its groups of 7 bits, without a branch. */
static size_t short_uleb(uint64_t bytes, uint64_t *value) {
    uint64_t last_bytes = ~bytes & 0x80808080;
    if (!last_bytes) return 0;
    bytes &= last_bytes ^ (last_bytes - 1);
    *value = (bytes & 0x7f) | ((bytes & 0x7f00) >> 1) | ((bytes & 0x7f0000) >> 2) | ((bytes & 0x7f000000) >> 3);
    return ((size_t)__builtin_ctzll(last_bytes) / 8) + 1;
}

bool pv_long_uleb(pv_cur *c, const char *field, uint64_t *value) {
    uint64_t result = 0;
    size_t size = c->left >= 4 ? short_uleb(pv_load(c->p, 4, false), &result) : 0;
    //@ loop assigns byte, size, result; loop invariant size <= c->left && (size < 10 || (byte & 0x80) == 0);
    for (uint8_t byte = size ? 0 : 0x80; byte & 0x80;) {
        if (!pv_need(c, size + 1, 1, field)) return false;
        byte = c->p[size];
        if (size == 9 && byte > 1)
            return pv_fail(c->ps, PV_R_BAD_NUMBER, pv_here(c), "%s does not fit in 64 bits; the file is damaged",
                           field);
        result |= (uint64_t)(byte & 0x7f) << (7 * size++);
    }
    pv_cur span = advance(c, size);
    if (pv_explaining(c->ps)) pv_explain_span(&span, PV_FIELD_NUMBER, field, result);
    *value = result;
    return true;
}

bool pv_c_string(pv_cur *c, const char *field, pv_string *text) {
    if (!pv_text(c, (uint64_t)pv_distance_to(c, '\0') + 1, field, text)) return false;
    text->size--;
    return true;
}

pv_string pv_until(pv_cur *c, char separator, bool *separated) {
    pv_cur span = advance(c, pv_distance_to(c, separator));
    *separated = c->left > 0;
    if (*separated) advance(c, 1);
    return pv_unread(&span);
}

bool pv_skip(pv_cur *c, uint64_t size, const char *field) {
    pv_string ignored;
    return pv_bytes(c, size, field, &ignored);
}

size_t pv_skip_zeros(pv_cur *c, const char *field) {
    size_t count = 0;
    //@ loop assigns count; loop invariant count <= c->left;
    while (count < c->left && c->p[count] == 0) count++;
    pv_cur span = advance(c, count);
    if (pv_explaining(c->ps)) pv_explain_span(&span, PV_FIELD_BYTES, field, 0);
    return count;
}

bool pv_expect_end(const pv_cur *c) {
    if (c->left == 0) return true;
    if (!c->region && c->left >= 8 && pv_str_is_fill(pv_unread(c)))
        return pv_fail(c->ps, PV_R_TRAILING_DATA, pv_here(c),
                       "%zu bytes of repeated fill at the end of the file; was a whole buffer saved, and not just the "
                       "part that was written?",
                       c->left);
    return pv_fail(c->ps, PV_R_TRAILING_DATA, pv_here(c), "%zu unexplained byte%s at the end of %s; %s", c->left,
                   pv_plural(c->left), c->region ? c->region : "the file",
                   c->region ? "a size or count is damaged" : "was other output appended?");
}
