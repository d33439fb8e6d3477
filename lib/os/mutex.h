/* A lock between the caller's threads. The library starts none of its own. */
#ifndef PV_OS_MUTEX_H
#define PV_OS_MUTEX_H

#include <pthread.h>

typedef pthread_mutex_t pv_os_mutex;

static inline void pv_os_mutex_init(pv_os_mutex *lock) { pthread_mutex_init(lock, NULL); }
static inline void pv_os_mutex_free(pv_os_mutex *lock) { pthread_mutex_destroy(lock); }
static inline void pv_os_acquire(pv_os_mutex *lock) { pthread_mutex_lock(lock); }
static inline void pv_os_release(pv_os_mutex *lock) { pthread_mutex_unlock(lock); }

#endif
