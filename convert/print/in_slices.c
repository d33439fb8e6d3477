#include "print/in_slices.h"

/* A slice of a usual listing fits in its printer's buffer. */
enum { ITEMS_OF_A_SLICE = 768 };

typedef struct sliced_listing {
    printer *whole;
    thread_pool *pool;
    size_t count;
    print_slice_fn print;
    void *user;
    atomic_size_t next, turn; /* the slice to begin, and the one that may use the stream */
    atomic_bool over;
} sliced_listing;

typedef struct slice {
    printer out; /* first, so that its address is the slice's */
    sliced_listing *all;
    size_t number;
} slice;

/* Until now the slice could spend only its buffer's size. It pays for that, and takes over the allowance. */
static void wait_for_earlier_slices(printer *out) {
    const slice *own = (const slice *)out;
    sliced_listing *all = own->all;
    for (size_t turn; (turn = all->turn) != own->number;) await_change_from(all->pool, &all->turn, turn);
    size_t spent = out->buffer_size - (size_t)out->allowance;
    out->allowance = all->whole->allowance;
    out->over = all->whole->over;
    if (!reserve_output(out, spent)) out->buffered = 0;
}

static void print_slices(void *work) {
    sliced_listing *all = work;
    slice own = {.out = {.stream = all->whole->stream, .escapes = all->whole->escapes}, .all = all};
    buffer_output(&own.out);
    while (!all->over && (own.number = all->next++) * ITEMS_OF_A_SLICE < all->count) {
        size_t from = own.number * ITEMS_OF_A_SLICE;
        own.out.allowance = own.out.buffer_size;
        own.out.wait = wait_for_earlier_slices;
        all->print(all->user, &own.out, from,
                   all->count - from < ITEMS_OF_A_SLICE ? all->count : from + ITEMS_OF_A_SLICE);
        flushed_stream(&own.out);
        all->whole->allowance = own.out.allowance;
        all->over = all->whole->over = own.out.over;
        count_up(all->pool, &all->turn);
    }
    end_buffering(&own.out);
}

void print_in_slices(printer *out, thread_pool *pool, size_t count, print_slice_fn print, void *user) {
    if (count <= ITEMS_OF_A_SLICE) {
        print(user, out, 0, count);
        return;
    }
    flushed_stream(out);
    sliced_listing all = {.whole = out, .pool = pool, .count = count, .print = print, .user = user};
    share_work(pool, ACROSS_INPUTS, print_slices, &all);
}
