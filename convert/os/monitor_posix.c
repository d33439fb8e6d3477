#include "os/monitor.h"

#include <pthread.h>
#include <sched.h>

struct thread {
    pthread_t id;
    pv_task_fn run;
    void *work;
};

static void *run_thread(void *started) {
    const thread *self = started;
    self->run(self->work);
    return NULL;
}

thread *start_thread(pv_task_fn run, void *work) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return NULL;
    thread *started = allocated(malloc(sizeof *started));
    *started = (thread){.run = run, .work = work};
    bool runs = pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE) == 0 &&
                pthread_create(&started->id, &attributes, run_thread, started) == 0;
    pthread_attr_destroy(&attributes);
    if (runs) return started;
    free(started);
    return NULL;
}

void join_thread(thread *running) {
    pthread_join(running->id, NULL);
    free(running);
}

void yield_processor(void) { sched_yield(); }

struct monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

monitor *new_monitor(void) {
    monitor *guard = allocated(malloc(sizeof *guard));
    pthread_mutex_init(&guard->lock, NULL);
    pthread_cond_init(&guard->changed, NULL);
    return guard;
}

void free_monitor(monitor *guard) {
    pthread_cond_destroy(&guard->changed);
    pthread_mutex_destroy(&guard->lock);
    free(guard);
}

void enter_monitor(monitor *guard) { pthread_mutex_lock(&guard->lock); }

void leave_monitor(monitor *guard) { pthread_mutex_unlock(&guard->lock); }

void sleep_in_monitor(monitor *guard) {
    pthread_cond_wait(&guard->changed, &guard->lock); /* NOLINT(bugprone-spuriously-wake-up-functions,cert-con36-c) */
}

void wake_sleepers(monitor *guard) { pthread_cond_broadcast(&guard->changed); }
