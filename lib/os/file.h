/* What the library asks of the file system. Each function returns 0, or the errno of its failure. */
#ifndef PV_OS_FILE_H
#define PV_OS_FILE_H

#include "os/attributes.h"
#include "profvet.h"

/* Makes room for `capacity` bytes. False if it cannot. */
typedef bool (*pv_room_fn)(void *user, pv_buffer *buffer, uint64_t capacity);

/* Appends a whole file, or standard input for NULL, leaving room for a NUL. It is copied and not mapped, so that one
 * which shrinks raises no signal. EFBIG: it has more than `limit` bytes. ESTALE: its size changed meanwhile.
 * EBUSY: only its time did. EWOULDBLOCK: a writer did not give up its lock. */
PV_MUST_USE int pv_os_read_file(const char *path, uint64_t limit, pv_buffer *buffer, pv_room_fn make_room, void *user);

PV_MUST_USE int pv_os_write(int descriptor, const void *bytes, size_t size);

typedef struct pv_os_reason {
    char text[128];
} pv_os_reason;

/* strerror for threads. The text may be kept in `room`. */
const char *pv_os_describe(int error, pv_os_reason *room);

#endif
