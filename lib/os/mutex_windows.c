#include "os/mutex.h"

#include <stdbool.h>
#include <windows.h>

void pv_os_acquire(pv_os_mutex *mutex) {
    while (atomic_exchange(mutex, true)) SwitchToThread();
}

void pv_os_release(pv_os_mutex *mutex) { atomic_store(mutex, false); }
