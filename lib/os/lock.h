/* The lock that compiler-rt holds while it merges a run into a %m file: fcntl's write lock on the whole file. */
#ifndef PV_OS_LOCK_H
#define PV_OS_LOCK_H

#include "os/attributes.h"

/* Waits for writers, and keeps them out until the descriptor is closed. EWOULDBLOCK if one has not let go after ten
 * seconds. Otherwise 0, also where the file system has no locks, since the runtime then has none either. */
PV_MUST_USE int pv_os_lock_for_reading(int descriptor);

#endif
