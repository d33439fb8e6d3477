#include "os/monitor.h"

#include <process.h>
#include <windows.h>

struct thread {
    HANDLE handle;
    pv_task_fn run;
    void *work;
};

static unsigned __stdcall run_thread(void *started) {
    const thread *self = started;
    self->run(self->work);
    return 0;
}

thread *start_thread(pv_task_fn run, void *work) {
    thread *started = allocated(malloc(sizeof *started));
    *started = (thread){.run = run, .work = work};
    started->handle =
        (HANDLE)_beginthreadex(NULL, THREAD_STACK_SIZE, run_thread, started, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (started->handle) return started;
    free(started);
    return NULL;
}

void join_thread(thread *running) {
    WaitForSingleObject(running->handle, INFINITE);
    CloseHandle(running->handle);
    free(running);
}

void yield_processor(void) { SwitchToThread(); }

struct monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

monitor *new_monitor(void) {
    monitor *guard = allocated(malloc(sizeof *guard));
    *guard = (monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return guard;
}

void free_monitor(monitor *guard) { free(guard); }

void enter_monitor(monitor *guard) { AcquireSRWLockExclusive(&guard->lock); }

void leave_monitor(monitor *guard) { ReleaseSRWLockExclusive(&guard->lock); }

void sleep_in_monitor(monitor *guard) { SleepConditionVariableSRW(&guard->changed, &guard->lock, INFINITE, 0); }

void wake_sleepers(monitor *guard) { WakeAllConditionVariable(&guard->changed); }
