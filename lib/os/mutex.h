/* A lock between the caller's threads, for a few instructions at a time. A zeroed one is free. */
#ifndef PV_OS_MUTEX_H
#define PV_OS_MUTEX_H

#include <stdatomic.h>

typedef atomic_bool pv_os_mutex;

void pv_os_acquire(pv_os_mutex *mutex);
void pv_os_release(pv_os_mutex *mutex);

#endif
