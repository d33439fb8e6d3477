#include "os/threads.h"

#include "os/monitor.h"
#include "os/system.h"

/* Most waits are shorter than a sleep. */
enum { YIELDS_BEFORE_SLEEP = 400 };

/* How far -j may exceed the CPUs. More threads would only wait, each with a file in memory. */
enum { MOST_EXTRA_THREADS = 64 };

typedef struct offer {
    pv_task_fn task;
    void *work;
    atomic_size_t helpers;
} offer;

struct thread_pool {
    monitor *guard;
    atomic_size_t changes, closed;
    offer *_Atomic open[WORK_SCALES];
    LIST(thread *) helpers;
    size_t size, wanted;
};

/* Unlocks too. */
static void announce(thread_pool *pool) {
    pool->changes++;
    wake_sleepers(pool->guard);
    leave_monitor(pool->guard);
}

static void await_news(thread_pool *pool, size_t seen) {
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (pool->changes != seen) return;
        yield_processor();
    }
    enter_monitor(pool->guard);
    while (pool->changes == seen) sleep_in_monitor(pool->guard);
    leave_monitor(pool->guard);
}

static void take_part(thread_pool *pool, work_scale scale, offer *taken) {
    taken->task(taken->work);
    enter_monitor(pool->guard);
    if (pool->open[scale] == taken) pool->open[scale] = NULL;
    taken->helpers--;
    announce(pool);
}

static void help(thread_pool *pool, work_scale scale) {
    if (!pool->open[scale]) return;
    enter_monitor(pool->guard);
    offer *taken = pool->open[scale];
    if (taken) taken->helpers++;
    leave_monitor(pool->guard);
    if (taken) take_part(pool, scale, taken);
}

static void help_while(thread_pool *pool, work_scale largest, const atomic_size_t *counter, size_t value) {
    for (size_t seen = pool->changes; *counter == value; seen = pool->changes) {
        for (work_scale scale = largest; scale < WORK_SCALES; scale++) help(pool, scale);
        await_news(pool, seen);
    }
}

void await_change_from(thread_pool *pool, const atomic_size_t *counter, size_t value) {
    help_while(pool, WITHIN_INPUT, counter, value);
}

void count_up(thread_pool *pool, atomic_size_t *counter) {
    enter_monitor(pool->guard);
    (*counter)++;
    announce(pool);
}

static void serve(void *shared) {
    thread_pool *pool = shared;
    help_while(pool, ACROSS_INPUTS, &pool->closed, 0);
}

void share_work(thread_pool *pool, work_scale scale, pv_task_fn task, void *work) {
    offer own = {task, work, 1};
    enter_monitor(pool->guard);
    /* Any number of threads gets the work done. */
    for (; pool->wanted > 0; pool->wanted--) {
        thread *helper = start_thread(serve, pool);
        if (helper) APPEND(&pool->helpers, helper);
    }
    pool->open[scale] = &own;
    announce(pool);
    take_part(pool, scale, &own);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): whoever finishes first withdraws the offer */
    for (size_t left; (left = own.helpers) > 0;) await_change_from(pool, &own.helpers, left);
}

thread_pool *new_thread_pool(uint64_t most) {
    size_t usable = usable_processors();
    if (!usable) usable = MOST_EXTRA_THREADS;
    if (most > usable + MOST_EXTRA_THREADS) most = usable + MOST_EXTRA_THREADS;
    thread_pool *pool = allocated(calloc(1, sizeof *pool));
    pool->size = most ? (size_t)most : usable;
    pool->wanted = pool->size - 1;
    pool->guard = new_monitor();
    return pool;
}

size_t count_threads(const thread_pool *pool) { return pool->size; }

void free_thread_pool(thread_pool *pool) {
    if (!pool) return;
    count_up(pool, &pool->closed);
    for (size_t i = 0; i < pool->helpers.count; i++) join_thread(pool->helpers.items[i]);
    free_monitor(pool->guard);
    free((void *)pool->helpers.items);
    free(pool);
}
