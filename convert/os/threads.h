/* The command's threads. They start when there is first something to share, and join in whatever work is on offer. */
#ifndef PROFVET_OS_THREADS_H
#define PROFVET_OS_THREADS_H

#include "util/text.h"

#include <stdatomic.h>

typedef struct thread_pool thread_pool;

/* `most` counts the calling thread; 0 stands for the CPUs that the process may use. */
thread_pool *new_thread_pool(uint64_t most);
void free_thread_pool(thread_pool *pool);
size_t count_threads(const thread_pool *pool);

/* The work on one input can be shared while the inputs are. */
typedef enum work_scale { ACROSS_INPUTS, WITHIN_INPUT, WORK_SCALES } work_scale;

/* As a pv_share_fn. A task returns only when none of its work is left to begin. */
void share_work(thread_pool *pool, work_scale scale, pv_task_fn task, void *work);

/* Helps with work WITHIN_INPUT while `counter` has this value. */
void await_change_from(thread_pool *pool, const atomic_size_t *counter, size_t value);
void count_up(thread_pool *pool, atomic_size_t *counter);

#endif
