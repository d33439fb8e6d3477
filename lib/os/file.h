/* What the library asks of the file system. Each function returns 0, or the errno of its failure. */
#ifndef PV_OS_FILE_H
#define PV_OS_FILE_H

#include "os/attributes.h"
#include "profvet.h"

#include <limits.h>

/* Makes room for `capacity` bytes. False if it cannot. */
typedef bool (*pv_room_fn)(void *user, pv_buffer *buffer, uint64_t capacity);

/* Appends a whole file, or standard input for NULL, leaving room for a NUL. It is copied and not mapped, so that one
 * which shrinks raises no signal. EFBIG: it has more than `limit` bytes. ESTALE: it changed meanwhile. */
PV_MUST_USE int pv_os_read_file(const char *path, uint64_t limit, pv_buffer *buffer, pv_room_fn make_room, void *user);

/* A regular file's next content, which is written beside it. */
typedef struct pv_os_output {
    int descriptor;
    char target[PATH_MAX];
    char unfinished[PATH_MAX];
} pv_os_output;

/* ENOTSUP: the path names no regular file. After a success, end with pv_os_commit or pv_os_abandon. */
PV_MUST_USE int pv_os_create(pv_os_output *out, const char *path);
PV_MUST_USE int pv_os_write(const pv_os_output *out, const void *bytes, size_t size);
PV_MUST_USE int pv_os_commit(const pv_os_output *out);
void pv_os_abandon(const pv_os_output *out);

typedef struct pv_os_reason {
    char text[128];
} pv_os_reason;

/* strerror for threads. The text may be kept in `room`. */
const char *pv_os_describe(int error, pv_os_reason *room);

#endif
