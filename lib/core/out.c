#include "core/out.h"

#include "core/findings.h"
#include "core/vec.h"

enum { STREAM_BUFFER = 128 * 1024 };

pv_out pv_out_stream(pv_context *ctx, pv_sink_fn sink, void *user, uint64_t most) {
    return (pv_out){.ctx = ctx, .sink = sink, .user = user, .most = most};
}

pv_out pv_out_memory(pv_context *ctx) { return pv_out_stream(ctx, NULL, NULL, UINT64_MAX); }

static bool pass_on(pv_out *out, const void *bytes, size_t size) {
    if (size > out->most - out->flushed)
        return pv_refuse(out->ctx, PV_R_LIMIT, PV_NO_NAME,
                         "the output is more than %" PRIu64 " times the size of the inputs (limit max-expansion)",
                         out->ctx->limits.expansion);
    out->flushed += size;
    const char *failure = size ? out->sink(out->user, bytes, size) : NULL;
    return !failure || pv_refuse(out->ctx, PV_R_IO, PV_NO_NAME, "cannot write: %s", failure);
}

static bool flush(pv_out *out) {
    size_t size = out->size;
    out->size = 0;
    return pass_on(out, out->data, size);
}

static bool append(pv_out *out, const void *bytes, size_t size) {
    if (!out->ctx || (out->sink && !flush(out))) return false;
    if (out->sink && size >= STREAM_BUFFER / 8) return pass_on(out, bytes, size);
    size_t room = out->sink ? STREAM_BUFFER : size;
    if (room > out->capacity - out->size &&
        !pv_vec_grow(out->ctx, (void *)&out->data, &out->capacity, out->size, room, 1))
        return false;
    memcpy(out->data + out->size, bytes, size);
    out->size += size;
    return true;
}

void pv_put_slowly(pv_out *out, const void *bytes, size_t size) {
    if (size > 0 && !out->failed) out->failed = !append(out, bytes, size);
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

void pv_put_decimal(pv_out *out, uint64_t value) {
    uint8_t room[20];
    bool in_place = out->capacity - out->size >= sizeof room;
    uint8_t *digits = in_place ? out->data + out->size : room;
    size_t size = 1;
    for (uint64_t power = 10; size < sizeof room && value >= power; power *= 10) size++;
    for (size_t i = size; i-- > 0; value /= 10) digits[i] = (uint8_t)('0' + (value % 10));
    if (in_place) out->size += size;
    else pv_put(out, room, size);
}

void pv_put_zeros(pv_out *out, uint64_t count) {
    for (; count > 0; count--) pv_put_char(out, 0);
}

void pv_put_out(pv_out *out, const pv_out *part) {
    out->failed |= part->failed;
    pv_put_string(out, pv_out_content(part));
}
