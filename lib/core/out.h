/* The writer. A failure is reported once and remembered, so callers append freely and check at the end. */
#ifndef PV_CORE_OUT_H
#define PV_CORE_OUT_H

#include "core/context.h"

typedef struct pv_out {
    pv_context *ctx; /* NULL if it cannot grow, and fails without a finding once it is full */
    pv_sink_fn sink; /* NULL keeps everything in memory */
    void *user;
    uint8_t *data;
    size_t size, capacity;
    uint64_t flushed; /* bytes already given to the sink */
    uint64_t most;    /* what the expansion limit allows */
    bool big_endian;
    bool failed;
} pv_out;

/* Passes its bytes on in pieces. A format's writer makes every check that can refuse before it appends to one. */
pv_out pv_out_stream(pv_context *ctx, pv_sink_fn sink, void *user, uint64_t most);
/* Keeps its bytes, for a part whose size must be known or that is compressed. */
pv_out pv_out_memory(pv_context *ctx);

/* Flushes a stream. False if anything failed. */
PV_MUST_USE bool pv_out_finish(pv_out *out);
void pv_out_free(pv_out *out);

static inline uint64_t pv_out_offset(const pv_out *out) { return out->flushed + out->size; }
/* For a writer in memory. */
static inline pv_string pv_out_content(const pv_out *out) { return (pv_string){(const char *)out->data, out->size}; }

/* Lets a writer in memory grow once for bytes that will come in pieces, and not copy itself again and again. */
void pv_expect_bytes(pv_out *out, uint64_t size);

void pv_put_slowly(pv_out *out, const void *bytes, size_t size);

static inline void pv_put(pv_out *out, const void *bytes, size_t size) {
    if (PV_UNLIKELY(size == 0 || size > out->capacity - out->size)) {
        pv_put_slowly(out, bytes, size);
        return;
    }
    memcpy(out->data + out->size, bytes, size);
    out->size += size;
}

static inline void pv_store(uint8_t *bytes, size_t width, uint64_t value, bool big_endian) {
    if (big_endian) value = __builtin_bswap64(value << (64 - (8 * width)));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    memcpy(bytes, &value, width);
}

static inline void pv_put_uint(pv_out *out, size_t width, uint64_t value) {
    uint8_t bytes[8];
    pv_store(bytes, width, value, out->big_endian);
    pv_put(out, bytes, width);
}

static inline void pv_put_u64(pv_out *out, uint64_t value) { pv_put_uint(out, 8, value); }
static inline void pv_put_u32(pv_out *out, uint64_t value) { pv_put_uint(out, 4, value); }
static inline void pv_put_char(pv_out *out, char byte) { pv_put(out, &byte, 1); }
static inline void pv_put_string(pv_out *out, pv_string s) { pv_put(out, s.data, s.size); }
static inline void pv_put_text(pv_out *out, const char *text) { pv_put(out, text, strlen(text)); }

static inline void pv_put_u64s(pv_out *out, const uint64_t *values, size_t count) {
    if (out->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) pv_put(out, values, count * sizeof *values);
    else
        for (size_t i = 0; i < count; i++) pv_put_u64(out, values[i]);
}

void pv_put_long_uleb(pv_out *out, uint64_t value);

static inline void pv_put_uleb(pv_out *out, uint64_t value) {
    if (value < 0x80) pv_put_char(out, (char)value);
    else pv_put_long_uleb(out, value);
}

/* For a value of at least 10. */
void pv_put_long_decimal(pv_out *out, uint64_t value);

static inline void pv_put_decimal(pv_out *out, uint64_t value) {
    if (value < 10) pv_put_char(out, (char)('0' + value));
    else pv_put_long_decimal(out, value);
}

void pv_put_zeros(pv_out *out, uint64_t count);
/* Appends all of a writer in memory, and takes over its failure. */
void pv_put_out(pv_out *out, const pv_out *part);

#endif
