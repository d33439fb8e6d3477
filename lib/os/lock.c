#include "os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <time.h>

enum { PATIENCE_MILLISECONDS = 10000, PAUSE_NANOSECONDS = 200000 };

static int64_t milliseconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

/* F_SETLK's lock would belong to the process, and end when any thread closed the same file. This one belongs to the
 * descriptor, and the two kinds exclude each other. It polls, since only a signal could end a blocking wait. */
int pv_os_lock_for_reading(int descriptor) {
    struct flock whole_file = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    int64_t deadline = 0;
    while (fcntl(descriptor, F_OFD_SETLK, &whole_file) != 0 && (errno == EAGAIN || errno == EACCES || errno == EINTR)) {
        if (!deadline) deadline = milliseconds_now() + PATIENCE_MILLISECONDS;
        if (milliseconds_now() > deadline) return EWOULDBLOCK;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    return 0;
}
