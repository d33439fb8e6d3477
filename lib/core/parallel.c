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

enum { MOST_LANES = 16, MOST_ITEMS_OF_A_SLICE = 256, BYTES_OF_A_LANE = 128 * 1024 };

/* Output is made in rounds. In each, every lane formats one slice into a buffer of its own, and then the calling
 * thread appends the buffers in order. */
typedef struct lane_round {
    pv_out parts[MOST_LANES];
    uint8_t *room; /* their buffers */
    size_t lanes, slice_size;
    size_t first, count; /* the round's first item, and the number of all items */
    pv_put_slice_fn put;
    void *user;
} lane_round;

static void put_lane(const lane_round *turn, size_t lane, pv_out *out) {
    size_t from = (size_t)pv_min(turn->first + (lane * turn->slice_size), turn->count);
    size_t to = (size_t)pv_min(from + turn->slice_size, turn->count);
    turn->put(turn->user, out, lane, from, to);
}

static void fill_parts(void *user, size_t from, size_t to) {
    lane_round *turn = user;
    for (size_t lane = from; lane < to; lane++) {
        pv_out part = turn->parts[lane]; /* neighbours would fight over a cache line */
        put_lane(turn, lane, &part);
        turn->parts[lane] = part;
    }
}

static void put_round(lane_round *turn, pv_out *out) {
    for (size_t lane = 0; lane < turn->lanes; lane++)
        turn->parts[lane] = (pv_out){
            .data = turn->room + (lane * BYTES_OF_A_LANE), .capacity = BYTES_OF_A_LANE, .big_endian = out->big_endian};
    pv_in_slices(out->ctx, turn->lanes, 1, fill_parts, turn);
    for (size_t lane = 0; lane < turn->lanes; lane++) {
        /* A lane cannot allocate, so a slice that did not fit is formatted again, straight into the output. */
        if (turn->parts[lane].failed) put_lane(turn, lane, out);
        else pv_put_slowly(out, turn->parts[lane].data, turn->parts[lane].size);
    }
}

/* As many items as fill half a lane, if they are like those of the last round. */
static size_t next_slice_size(size_t items, uint64_t bytes) {
    uint64_t bytes_of_an_item = (bytes / pv_max(items, 1)) + 1;
    return (size_t)pv_min((BYTES_OF_A_LANE / 2 / bytes_of_an_item) + 1, MOST_ITEMS_OF_A_SLICE);
}

size_t pv_lanes(const pv_context *ctx, size_t count) {
    if (!pv_can_share(ctx) || count <= MOST_ITEMS_OF_A_SLICE) return 1;
    return (size_t)pv_min((count / MOST_ITEMS_OF_A_SLICE) + 1, MOST_LANES);
}

void pv_put_in_slices(pv_out *out, size_t count, pv_put_slice_fn put, void *user) {
    enum { FIRST_SLICE_SIZE = 16 };
    lane_round turn = {
        .lanes = pv_lanes(out->ctx, count), .slice_size = FIRST_SLICE_SIZE, .count = count, .put = put, .user = user};
    if (turn.lanes < 2 || out->failed) {
        put(user, out, 0, 0, count);
        return;
    }
    size_t room_size = turn.lanes * BYTES_OF_A_LANE;
    turn.room = pv_resize(out->ctx, NULL, 0, room_size);
    out->failed = !turn.room;
    while (turn.first < count && !out->failed) {
        uint64_t start = pv_out_offset(out);
        size_t items = turn.lanes * turn.slice_size;
        put_round(&turn, out);
        turn.first += items;
        turn.slice_size = next_slice_size(items, pv_out_offset(out) - start);
    }
    pv_release(out->ctx, turn.room, room_size);
}
