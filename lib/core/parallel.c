#include "core/parallel.h"

#include <errno.h>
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

typedef struct side_by_side {
    slicing slices;
    const int *calling_thread;
    pv_task_fn own; /* NULL once it has begun */
} side_by_side;

/* Each thread has an errno of its own, so its address tells threads apart in ISO C. */
static const int *this_thread(void) { return &errno; }

static void take_own_work_or_slices(void *work) {
    side_by_side *both = work;
    if (this_thread() == both->calling_thread && both->own) {
        pv_task_fn own = both->own;
        both->own = NULL;
        own(both->slices.user);
    }
    take_slices(&both->slices);
}

void pv_in_slices_beside(const pv_context *ctx, size_t count, size_t slice_size, pv_slice_fn run, pv_task_fn own,
                         void *user) {
    if (!pv_can_share(ctx) || !ctx->tasks_may_call_back || count <= slice_size) {
        own(user);
        pv_in_slices(ctx, count, slice_size, run, user);
        return;
    }
    side_by_side both = {{.count = count, .slice_size = slice_size, .run = run, .user = user}, this_thread(), own};
    ctx->share(ctx->user, take_own_work_or_slices, &both);
}

enum { LANES_OF_A_ROUND = 8, MOST_ITEMS_OF_A_SLICE = 256, BYTES_OF_A_LANE = 128 * 1024 };

/* Output is made in rounds. In each, every lane formats one slice of the items into a buffer of its own. */
typedef struct lane_round {
    pv_out parts[LANES_OF_A_ROUND];
    size_t first_lane, lanes;
    size_t first_item, slice_size;
} lane_round;

/* While the threads fill one round, the calling thread appends the one before it to the output. */
typedef struct sliced_output {
    pv_out *out;
    size_t count;
    pv_put_slice_fn put;
    void *user;
    lane_round filling, filled;
    size_t next_slice_size;
} sliced_output;

static void put_slice(const sliced_output *output, const lane_round *round, size_t nth, pv_out *out) {
    size_t from = round->first_item + (nth * round->slice_size);
    size_t to = (size_t)pv_min(from + round->slice_size, output->count);
    output->put(output->user, out, round->first_lane + nth, from, to);
}

static void fill_parts(void *user, size_t from, size_t to) {
    sliced_output *output = user;
    for (size_t nth = from; nth < to; nth++) {
        pv_out part = output->filling.parts[nth]; /* neighbours would fight over a cache line */
        put_slice(output, &output->filling, nth, &part);
        output->filling.parts[nth] = part;
    }
}

static void append_parts(void *user) {
    sliced_output *output = user;
    const lane_round *round = &output->filled;
    if (round->lanes == 0) return;
    uint64_t start = pv_out_offset(output->out);
    for (size_t nth = 0; nth < round->lanes; nth++) {
        /* A lane cannot allocate, so a slice that did not fit is formatted again, straight into the output. */
        if (round->parts[nth].failed) put_slice(output, round, nth, output->out);
        else pv_put_slowly(output->out, round->parts[nth].data, round->parts[nth].size);
    }
    /* Later slices get as many items as fill half a lane, if they are like these. */
    uint64_t bytes_of_an_item = ((pv_out_offset(output->out) - start) / round->lanes / round->slice_size) + 1;
    output->next_slice_size = (size_t)pv_min((BYTES_OF_A_LANE / 2 / bytes_of_an_item) + 1, MOST_ITEMS_OF_A_SLICE);
}

/* Successive rounds take the two halves of the lanes in turn. After the last item, a round has no lanes. */
static void begin_round(sliced_output *output, uint8_t *room, size_t half) {
    const lane_round *last = &output->filled;
    lane_round *round = &output->filling;
    round->first_item = last->first_item + (last->lanes * last->slice_size);
    round->first_lane = half - last->first_lane;
    round->slice_size = output->next_slice_size;
    round->lanes = 0;
    while (round->lanes < half && round->first_item + (round->lanes * round->slice_size) < output->count) {
        pv_out *part = &round->parts[round->lanes];
        *part = (pv_out){.capacity = BYTES_OF_A_LANE, .big_endian = output->out->big_endian};
        part->data = room + ((round->first_lane + round->lanes++) * BYTES_OF_A_LANE);
    }
}

size_t pv_lanes(const pv_context *ctx, size_t count) {
    if (!pv_can_share(ctx) || count <= MOST_ITEMS_OF_A_SLICE) return 1;
    return 2 * (size_t)pv_min((count / MOST_ITEMS_OF_A_SLICE) + 1, LANES_OF_A_ROUND);
}

void pv_put_in_slices(pv_out *out, size_t count, pv_put_slice_fn put, void *user) {
    enum { FIRST_SLICE_SIZE = 16 };
    size_t lanes = pv_lanes(out->ctx, count);
    if (lanes == 1 || out->failed) {
        put(user, out, 0, 0, count);
        return;
    }
    uint8_t *room = pv_resize(out->ctx, NULL, 0, lanes * BYTES_OF_A_LANE);
    out->failed = !room;
    sliced_output output = {.out = out, .count = count, .put = put, .user = user, .next_slice_size = FIRST_SLICE_SIZE};
    while (!out->failed) {
        begin_round(&output, room, lanes / 2);
        pv_in_slices_beside(out->ctx, output.filling.lanes, 1, fill_parts, append_parts, &output);
        if (output.filling.lanes == 0) break;
        output.filled = output.filling;
    }
    pv_release(out->ctx, room, lanes * BYTES_OF_A_LANE);
}
