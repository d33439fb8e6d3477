#include "core/parallel.h"

#include <stdatomic.h>

typedef struct slicing {
    atomic_size_t next;
    size_t count, slice_size;
    pv_slice_fn run;
    void *user;
} slicing;

static void take_slices(void *work) {
    slicing *all = work;
    for (size_t from; (from = atomic_fetch_add(&all->next, all->slice_size)) < all->count;)
        all->run(all->user, from, (size_t)pv_min(from + all->slice_size, all->count));
}

void pv_in_slices(const pv_context *ctx, size_t count, size_t slice_size, pv_slice_fn run, void *user) {
    slicing all = {.count = count, .slice_size = slice_size, .run = run, .user = user};
    if (pv_can_share(ctx) && count > slice_size) ctx->share(ctx->user, take_slices, &all);
    else take_slices(&all);
}

enum { MOST_LANES = 16, ITEMS_OF_A_LANE = 256, BYTES_OF_A_LANE = 128 * 1024 };

/* One slice for each lane. */
typedef struct lane_round {
    pv_out parts[MOST_LANES];
    size_t first, count;
    pv_put_slice_fn put;
    void *user;
} lane_round;

static void put_lane(const lane_round *turn, size_t lane, pv_out *out) {
    size_t from = turn->first + (lane * ITEMS_OF_A_LANE);
    turn->put(turn->user, out, lane, from, (size_t)pv_min(from + ITEMS_OF_A_LANE, turn->count));
}

static void fill_parts(void *user, size_t from, size_t to) {
    lane_round *turn = user;
    for (size_t lane = from; lane < to; lane++) {
        pv_out part = turn->parts[lane]; /* neighbours would fight over a cache line */
        put_lane(turn, lane, &part);
        turn->parts[lane] = part;
    }
}

size_t pv_lanes(const pv_context *ctx, size_t count) {
    return pv_can_share(ctx) ? (size_t)pv_min(pv_max(1, (count + ITEMS_OF_A_LANE - 1) / ITEMS_OF_A_LANE), MOST_LANES)
                             : 1;
}

void pv_put_in_slices(pv_out *out, size_t count, pv_put_slice_fn put, void *user) {
    size_t size = pv_lanes(out->ctx, count) * BYTES_OF_A_LANE;
    if (size == BYTES_OF_A_LANE || out->failed) {
        put(user, out, 0, 0, count);
        return;
    }
    uint8_t *room = pv_resize(out->ctx, NULL, 0, size);
    out->failed = !room;
    lane_round turn = {.count = count, .put = put, .user = user};
    for (size_t lanes; turn.first < count && !out->failed; turn.first += lanes * ITEMS_OF_A_LANE) {
        lanes = pv_lanes(out->ctx, count - turn.first);
        for (size_t lane = 0; lane < lanes; lane++)
            turn.parts[lane] = (pv_out){
                .data = room + (lane * BYTES_OF_A_LANE), .capacity = BYTES_OF_A_LANE, .big_endian = out->big_endian};
        pv_in_slices(out->ctx, lanes, 1, fill_parts, &turn);
        for (size_t lane = 0; lane < lanes; lane++)
            if (turn.parts[lane].failed) put_lane(&turn, lane, out);
            else pv_put_slowly(out, turn.parts[lane].data, turn.parts[lane].size);
    }
    pv_release(out->ctx, room, size);
}
