/* zlib streams. This is the library's only caller of zlib. */
#ifndef PV_CORE_ZLIB_STREAM_H
#define PV_CORE_ZLIB_STREAM_H

#include "core/cur.h"
#include "core/out.h"

/* Reads a stream of `packed_size` bytes that must inflate to exactly `plain_size`. The bytes go in `arena`.
 * `region` names the content ("the names"). */
PV_MUST_USE bool pv_inflate_into(pv_cur *c, uint64_t packed_size, uint64_t plain_size, const char *region,
                                 pv_arena *arena, pv_cur *plain);

/* The same, for bytes that last as long as the read does. */
PV_MUST_USE static inline bool pv_inflate(pv_cur *c, uint64_t packed_size, uint64_t plain_size, const char *region,
                                          pv_cur *plain) {
    return pv_inflate_into(c, packed_size, plain_size, region, &c->ps->scratch, plain);
}

/* A stream that is inflated ahead of the reader, beside others. */
typedef struct pv_stream_ahead {
    pv_string packed;
    uint8_t *plain; /* room for `plain_size` bytes */
    size_t plain_size;
    bool inflated; /* if not, pv_inflate_into will say why */
} pv_stream_ahead;

/* Shares the streams among the caller's threads. Reports nothing. */
void pv_inflate_ahead(const pv_context *ctx, pv_stream_ahead *streams, size_t count);
/* pv_inflate_into for a stream that has been inflated, and stands at `c`. */
PV_MUST_USE bool pv_take_inflated(pv_cur *c, const pv_stream_ahead *stream, const char *region, pv_cur *plain);

/* Appends the form that both families use: the plain size and the packed size as ULEB128, then the stream. */
void pv_put_compressed(pv_out *out, pv_string plain);

#endif
