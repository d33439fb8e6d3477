#include "core/out.h"

#include "core/findings.h"
#include "core/vec.h"

/* A sink gets whole buffers until the end. The kernel stores large, aligned pieces of a file in half the time. */
enum { STREAM_BUFFER = 256 * 1024 };

pv_out pv_out_stream(pv_context *ctx, pv_sink_fn sink, void *user, uint64_t most) {
    return (pv_out){.ctx = ctx, .sink = sink, .user = user, .most = most};
}

pv_out pv_out_memory(pv_context *ctx) { return pv_out_stream(ctx, NULL, NULL, UINT64_MAX); }

static bool flush(pv_out *out) {
    size_t size = out->size;
    out->size = 0;
    if (size > out->most - out->flushed)
        return pv_refuse(out->ctx, PV_R_LIMIT, PV_NO_NAME,
                         "the output is more than %" PRIu64 " times the size of the inputs (limit max-expansion)",
                         out->ctx->limits.expansion);
    out->flushed += size;
    const char *failure = size ? out->sink(out->user, out->data, size) : NULL;
    return !failure || pv_refuse(out->ctx, PV_R_IO, PV_NO_NAME, "cannot write: %s", failure);
}

static bool make_room(pv_out *out, size_t wanted) {
    if (out->sink && out->data) return flush(out);
    return out->ctx &&
           pv_vec_grow(out->ctx, (void *)&out->data, &out->capacity, out->size, out->sink ? STREAM_BUFFER : wanted, 1);
}

static bool append(pv_out *out, const uint8_t *bytes, size_t size) {
    for (size_t piece; size > 0; bytes += piece, size -= piece) {
        if (out->size == out->capacity && !make_room(out, size)) return false;
        piece = (size_t)pv_min(size, out->capacity - out->size);
        memcpy(out->data + out->size, bytes, piece);
        out->size += piece;
    }
    return true;
}

void pv_put_slowly(pv_out *out, const void *bytes, size_t size) {
    if (size > 0 && !out->failed) out->failed = !append(out, bytes, size);
}

void pv_expect_bytes(pv_out *out, uint64_t size) {
    if (out->sink || !out->ctx || out->failed || size <= out->capacity - out->size) return;
    out->failed = !pv_vec_grow(out->ctx, (void *)&out->data, &out->capacity, out->size, size, 1);
}

bool pv_out_finish(pv_out *out) {
    if (out->sink && !out->failed) out->failed = !flush(out);
    return !out->failed;
}

void pv_out_free(pv_out *out) {
    pv_release(out->ctx, out->data, out->capacity);
    out->data = NULL;
    out->size = out->capacity = 0;
}

void pv_put_long_uleb(pv_out *out, uint64_t value) {
    uint8_t room[10];
    bool in_place = out->capacity - out->size >= sizeof room;
    uint8_t *bytes = in_place ? out->data + out->size : room;
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    if (in_place) out->size += size;
    else pv_put(out, room, size);
}

#define TEN_TO_THE_8 UINT64_C(100000000)
#define EIGHT_ZERO_DIGITS UINT64_C(0x3030303030303030)

/* The digits of a value below 10^8, one in each byte, with the first in the lowest. Each step halves every group of
 * digits at once, and divides by multiplying and shifting. */
static inline uint64_t eight_digits(uint64_t value) {
    uint64_t fours = (value / 10000) | (value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - (100 * hundreds)) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - (10 * tens)) << 8;
}

/* Appends the lowest `size` bytes of a word. Where there is room, storing all 8 spares a branch on the size. */
static inline void put_low_bytes(pv_out *out, uint64_t word, size_t size) {
    uint8_t bytes[8];
    if (PV_UNLIKELY(out->capacity - out->size < sizeof bytes)) {
        pv_store(bytes, sizeof bytes, word, false);
        pv_put(out, bytes, size);
        return;
    }
    pv_store(out->data + out->size, sizeof bytes, word, false);
    out->size += size;
}

/* Counts vary in length at random, so a loop over the digits would be mispredicted for most of them. */
void pv_put_long_decimal(pv_out *out, uint64_t value) {
    uint64_t digits = eight_digits(value % TEN_TO_THE_8);
    unsigned leading_zeros = 0;
    if (value >= TEN_TO_THE_8) pv_put_decimal(out, value / TEN_TO_THE_8);
    else leading_zeros = (unsigned)__builtin_ctzll(digits) / 8;
    put_low_bytes(out, (digits | EIGHT_ZERO_DIGITS) >> (8 * leading_zeros), 8 - leading_zeros);
}

void pv_put_zeros(pv_out *out, uint64_t count) {
    for (; count > 8; count -= 8) pv_put_u64(out, 0);
    put_low_bytes(out, 0, (size_t)count);
}

void pv_put_out(pv_out *out, const pv_out *part) {
    out->failed |= part->failed;
    pv_put_string(out, pv_out_content(part));
}
