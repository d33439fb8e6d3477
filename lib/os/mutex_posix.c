#include "os/mutex.h"

#include <sched.h>
#include <stdbool.h>

void pv_os_acquire(pv_os_mutex *mutex) {
    while (atomic_exchange(mutex, true)) sched_yield();
}

void pv_os_release(pv_os_mutex *mutex) { atomic_store(mutex, false); }
