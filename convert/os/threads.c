#include "os/threads.h"

#include <pthread.h>
#include <sched.h>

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
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_size_t changes, closed;
    offer *_Atomic open[WORK_SCALES];
    pthread_t *helpers;
    size_t size, started, wanted;
};

/* Unlocks too. */
static void announce(thread_pool *pool) {
    pool->changes++;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void await_news(thread_pool *pool, size_t seen) {
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (pool->changes != seen) return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->changes == seen) pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void take_part(thread_pool *pool, work_scale scale, offer *taken) {
    taken->task(taken->work);
    pthread_mutex_lock(&pool->lock);
    if (pool->open[scale] == taken) pool->open[scale] = NULL;
    taken->helpers--;
    announce(pool);
}

static void help(thread_pool *pool, work_scale scale) {
    if (!pool->open[scale]) return;
    pthread_mutex_lock(&pool->lock);
    offer *taken = pool->open[scale];
    if (taken) taken->helpers++;
    pthread_mutex_unlock(&pool->lock);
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
    pthread_mutex_lock(&pool->lock);
    (*counter)++;
    announce(pool);
}

static void *serve(void *shared) {
    thread_pool *pool = shared;
    help_while(pool, ACROSS_INPUTS, &pool->closed, 0);
    return NULL;
}

void share_work(thread_pool *pool, work_scale scale, pv_task_fn task, void *work) {
    offer own = {task, work, 1};
    pthread_mutex_lock(&pool->lock);
    /* Any number of threads gets the work done. */
    for (; pool->wanted > 0; pool->wanted--)
        pool->started += pthread_create(&pool->helpers[pool->started], NULL, serve, pool) == 0;
    pool->open[scale] = &own;
    announce(pool);
    take_part(pool, scale, &own);
    for (size_t left; (left = own.helpers) > 0;) await_change_from(pool, &own.helpers, left);
}

thread_pool *new_thread_pool(uint64_t most) {
    cpu_set_t cpus;
    size_t usable = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : MOST_EXTRA_THREADS;
    if (most > usable + MOST_EXTRA_THREADS) most = usable + MOST_EXTRA_THREADS;
    thread_pool *pool = allocated(calloc(1, sizeof *pool));
    pool->size = most ? (size_t)most : usable;
    pool->helpers = allocated(calloc(pool->size, sizeof *pool->helpers));
    pool->wanted = pool->size - 1;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    return pool;
}

size_t count_threads(const thread_pool *pool) { return pool->size; }

void free_thread_pool(thread_pool *pool) {
    if (!pool) return;
    count_up(pool, &pool->closed);
    while (pool->started) pthread_join(pool->helpers[--pool->started], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool->helpers);
    free(pool);
}
