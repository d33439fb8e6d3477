#include "core/zlib_stream.h"

#include "core/parallel.h"
#include "core/saturate.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

/* Deflate cannot shrink anything by more than this, so a larger claim is damage and needs no memory to refute. */
enum { BEST_RATIO = 1032 };

/* Higher levels search so many matches that a chosen input slows them to a few megabytes a second. Even level 4 takes
 * seconds over the most that a small input may inflate to. */
static int level_for(size_t plain_size) { return plain_size <= 32 * PV_MIB ? 4 : Z_BEST_SPEED; }

static void *allocate_for_zlib(void *arena, unsigned count, unsigned size) {
    return pv_arena_alloc(arena, count, size);
}

static void leave_to_arena(void *arena, void *block) {
    (void)arena;
    (void)block;
}

/* zlib counts in unsigned int, so larger buffers go to it in pieces. */
static void refill(unsigned *available, uint64_t *left) {
    unsigned more = (unsigned)pv_min(*left, UINT_MAX - *available);
    *available += more;
    *left -= more;
}

static bool charge_inflation(pv_parse *ps, uint64_t plain_size, pv_place place) {
    const pv_limits *limits = &ps->ctx->limits;
    ps->inflated = pv_add_sat(ps->inflated, plain_size);
    if (ps->inflated > limits->inflated_size)
        return pv_fail(ps, PV_R_LIMIT, place, "inflates to more than %" PRIu64 " bytes (limit max-inflated-size)",
                       limits->inflated_size);
    if (ps->inflated > pv_inflation_allowance(ps->ctx, ps->input_size))
        return pv_fail(ps, PV_R_LIMIT, place,
                       "inflates to more than %" PRIu64 " times the input's size (limit max-inflate-ratio)",
                       limits->inflate_ratio);
    /* Inflated bytes have limits of their own. The expansion limit is for what is made of them. */
    ps->ctx->memory_ceiling = pv_add_sat(ps->ctx->memory_ceiling, plain_size);
    return true;
}

/* Returns what is wrong with the stream, or NULL. */
static const char *run_inflate(z_stream *z, uint64_t in_left, uint64_t out_left) {
    int result = inflateInit(z);
    while (result == Z_OK) {
        refill(&z->avail_in, &in_left);
        refill(&z->avail_out, &out_left);
        result = inflate(z, Z_NO_FLUSH);
    }
    bool input_remains = z->avail_in || in_left;
    if (result == Z_BUF_ERROR) return input_remains ? "it holds more than that" : "it stops early";
    if (result != Z_STREAM_END) return z->msg ? z->msg : zError(result);
    if (z->avail_out || out_left) return "it holds less than that";
    return input_remains ? "other bytes follow it" : NULL;
}

bool pv_inflate_into(pv_cur *c, uint64_t packed_size, uint64_t plain_size, const char *region, pv_arena *arena,
                     pv_cur *plain) {
    pv_parse *ps = c->ps;
    pv_place place = pv_here(c);
    pv_string packed;
    if (!pv_bytes(c, packed_size, "zlib stream", &packed)) return false;
    if (plain_size / BEST_RATIO > packed_size)
        return pv_fail(ps, PV_R_BAD_COMPRESSION, place,
                       "%" PRIu64 " bytes of zlib cannot hold the %" PRIu64 " declared for %s; a size is damaged",
                       packed_size, plain_size, region);
    if (!charge_inflation(ps, plain_size, place)) return false;
    uint8_t *bytes = pv_arena_alloc(arena, plain_size, 1);
    if (!bytes) return false;

    pv_arena state = pv_arena_new(ps->ctx);
    z_stream z = {.next_in = (const uint8_t *)packed.data,
                  .next_out = bytes,
                  .zalloc = allocate_for_zlib,
                  .zfree = leave_to_arena,
                  .opaque = &state};
    pv_status before = ps->ctx->status;
    const char *fault = run_inflate(&z, packed_size, plain_size);
    pv_arena_free(&state);
    if (ps->ctx->status != before) return false; /* the arena has said why */
    if (fault)
        return pv_fail(ps, PV_R_BAD_COMPRESSION, place,
                       "the zlib stream of %s does not inflate to %" PRIu64 " bytes: %s; the file is damaged", region,
                       plain_size, fault);
    *plain = (pv_cur){.p = bytes, .left = (size_t)plain_size, .stream_at = place.position, .region = region, .ps = ps};
    return true;
}

/* A slice may not allocate. zlib asks for about 7 KiB of state, and for a window of 32 KiB. */
typedef struct fixed_room {
    size_t used;
    _Alignas(64) uint8_t bytes[48 * 1024];
} fixed_room;

static void *allocate_from_room(void *user, unsigned count, unsigned size) {
    fixed_room *room = user;
    uint64_t bytes = (((uint64_t)count * size) + 63) & ~UINT64_C(63);
    if (bytes > sizeof room->bytes - room->used) return NULL;
    room->used += (size_t)bytes;
    return room->bytes + room->used - bytes;
}

static void inflate_slice(void *user, size_t from, size_t to) {
    pv_stream_ahead *streams = user;
    fixed_room room;
    for (pv_stream_ahead *stream = streams + from; stream < streams + to; stream++) {
        room.used = 0;
        z_stream z = {.next_in = (const uint8_t *)stream->packed.data,
                      .next_out = stream->plain,
                      .zalloc = allocate_from_room,
                      .zfree = leave_to_arena,
                      .opaque = &room};
        stream->inflated = !run_inflate(&z, stream->packed.size, stream->plain_size);
    }
}

void pv_inflate_ahead(const pv_context *ctx, pv_stream_ahead *streams, size_t count) {
    pv_in_slices(ctx, count, 1, inflate_slice, streams);
}

bool pv_take_inflated(pv_cur *c, const pv_stream_ahead *stream, const char *region, pv_cur *plain) {
    pv_place place = pv_here(c);
    pv_string packed;
    *plain = (pv_cur){
        .p = stream->plain, .left = stream->plain_size, .stream_at = place.position, .region = region, .ps = c->ps};
    return pv_bytes(c, stream->packed.size, "zlib stream", &packed) &&
           charge_inflation(c->ps, stream->plain_size, place);
}

void pv_put_compressed(pv_out *out, pv_string plain) {
    if (out->failed) return;
    pv_arena state = pv_arena_new(out->ctx);
    pv_out packed = pv_out_memory(out->ctx);
    z_stream z = {
        .next_in = (const uint8_t *)plain.data, .zalloc = allocate_for_zlib, .zfree = leave_to_arena, .opaque = &state};
    uint64_t in_left = plain.size;
    int result = deflateInit(&z, level_for(plain.size));
    while (result == Z_OK) {
        uint8_t piece[16384];
        refill(&z.avail_in, &in_left);
        z.next_out = piece;
        z.avail_out = sizeof piece;
        result = deflate(&z, in_left ? Z_NO_FLUSH : Z_FINISH);
        pv_put(&packed, piece, sizeof piece - z.avail_out);
    }
    packed.failed |= result != Z_STREAM_END; /* only for want of memory, which the arena has reported */
    pv_put_uleb(out, plain.size);
    pv_put_uleb(out, packed.size);
    pv_put_out(out, &packed);
    pv_out_free(&packed);
    pv_arena_free(&state);
}
