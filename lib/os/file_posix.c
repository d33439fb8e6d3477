#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NANOSECONDS = 200000 };

static uint64_t nanoseconds_of(struct timespec time) {
    return ((uint64_t)time.tv_sec * 1000000000) + (uint64_t)time.tv_nsec;
}

static uint64_t milliseconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds_of(now) / 1000000;
}

/* The runtime's is F_SETLK's lock, which would belong to our process, and end when any thread closed the same file.
 * This one belongs to the descriptor, and the two kinds exclude each other. It polls, since only a signal could end a
 * blocking wait. */
static bool outwait_writers(int descriptor) {
    struct flock whole_file = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    uint64_t deadline = 0;
    while (fcntl(descriptor, F_OFD_SETLK, &whole_file) != 0 && (errno == EAGAIN || errno == EACCES || errno == EINTR)) {
        if (!deadline) deadline = milliseconds_now() + PV_LOCK_PATIENCE_MILLISECONDS;
        if (milliseconds_now() > deadline) return false;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    return true;
}

pv_io_cause pv_os_open_input(const char *path, pv_os_file *file) {
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (descriptor < 0) return PV_IO_SYSTEM;
    *file = (pv_os_file){descriptor, path != NULL};
    if (!path || outwait_writers(descriptor)) return PV_IO_DONE;
    close(descriptor);
    return PV_IO_LOCKED;
}

void pv_os_close_input(pv_os_file file) {
    if (file.is_named) close((int)file.handle);
}

bool pv_os_take_stamp(pv_os_file file, pv_os_stamp *stamp) {
    struct stat status;
    if (fstat((int)file.handle, &status) != 0) return false;
    *stamp = (pv_os_stamp){S_ISREG(status.st_mode), (uint64_t)status.st_size, nanoseconds_of(status.st_mtim)};
    return true;
}

bool pv_os_read(pv_os_file file, void *room, size_t size, size_t *got) {
    ssize_t count;
    do count = read((int)file.handle, room, size);
    while (count < 0 && errno == EINTR);
    *got = count < 0 ? 0 : (size_t)count;
    return count >= 0;
}

bool pv_os_read_part(pv_os_file file, uint64_t offset, void *room, size_t size) {
    return pread((int)file.handle, room, size, (off_t)offset) == (ssize_t)size;
}

int pv_os_errno_of(pv_io_cause cause) {
    if (cause == PV_IO_CHANGED) return ESTALE;
    return cause == PV_IO_LOCKED ? EWOULDBLOCK : ENOTSUP;
}
