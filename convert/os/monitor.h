/* The system's threads, and a lock with a condition to wait on. threads.h builds on these. */
#ifndef PROFVET_OS_MONITOR_H
#define PROFVET_OS_MONITOR_H

#include "util/text.h"

/* The library needs 4 MiB at the greatest --max-depth. By default musl gives a thread 128 KiB, macOS 512 KiB and
 * Windows 1 MiB. */
enum { THREAD_STACK_SIZE = 8 << 20 };

typedef struct thread thread;

/* NULL if the system has no more to give. */
thread *start_thread(pv_task_fn run, void *work);
/* Frees it too. */
void join_thread(thread *running);
void yield_processor(void);

typedef struct monitor monitor;

monitor *new_monitor(void);
void free_monitor(monitor *guard);
void enter_monitor(monitor *guard);
void leave_monitor(monitor *guard);
/* Leaves it until wake_sleepers is called, or for no reason, and enters again. */
void sleep_in_monitor(monitor *guard);
void wake_sleepers(monitor *guard);

#endif
