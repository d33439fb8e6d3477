/* What the library asks of the file system. After false or PV_IO_SYSTEM, errno says why. */
#ifndef PV_OS_FILE_H
#define PV_OS_FILE_H

#include "os/attributes.h"
#include "profvet.h"

typedef struct pv_os_file {
    intptr_t handle;
    bool is_named; /* false for standard input, which is neither locked nor closed */
} pv_os_file;

enum { PV_LOCK_PATIENCE_MILLISECONDS = 10000, PV_LARGEST_TRANSFER = 1 << 30 };

/* Opens a file for reading, or standard input for NULL. It waits for the lock that compiler-rt holds while it merges a
 * run into a %m file, and keeps such writers out until the file is closed. A file system without locks is no failure,
 * since the runtime then has none either. */
PV_MUST_USE pv_io_cause pv_os_open_input(const char *path, pv_os_file *file);
void pv_os_close_input(pv_os_file file);

typedef struct pv_os_stamp {
    bool is_regular;
    uint64_t size, modified;
} pv_os_stamp;

PV_MUST_USE bool pv_os_take_stamp(pv_os_file file, pv_os_stamp *stamp);
/* Of at most PV_LARGEST_TRANSFER bytes. Sets `*got` to 0 at the end. */
PV_MUST_USE bool pv_os_read(pv_os_file file, void *room, size_t size, size_t *got);
/* Reads exactly these bytes beside other threads, and leaves the position alone. After false, use pv_os_read. */
PV_MUST_USE bool pv_os_read_part(pv_os_file file, uint64_t offset, void *room, size_t size);

/* The errno that goes with a cause other than PV_IO_SYSTEM. */
int pv_os_errno_of(pv_io_cause cause);

typedef struct pv_os_reason {
    char text[128];
} pv_os_reason;

/* strerror for threads. The text may be kept in `room`. */
const char *pv_os_describe(int error, pv_os_reason *room);

#endif
