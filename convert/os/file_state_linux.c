/* Linux grants a write lease only on a file that no one else has open or mapped, and a read lease only on one that no
 * one can write. */
#include "os/file_state.h"

#include "os/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define NANOSECONDS UINT64_C(1000000000)
#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22 /* since Linux 5.14 */
#endif

/* Others grant leases that prove nothing: overlayfs overlooks a mapping whose descriptor was closed, as in continuous
 * mode, and a shared file system overlooks other machines. */
static bool has_sound_leases(const struct statfs *system) {
    static const uint32_t sound[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                                     TMPFS_MAGIC};
    for (size_t i = 0; i < COUNT_OF(sound); i++)
        if ((uint32_t)system->f_type == sound[i]) return true;
    return false;
}

static file_state state_of_descriptor(int descriptor, file_users users, file_stamp *stamp) {
    struct statfs system;
    if (fstatfs(descriptor, &system) != 0) return FILE_UNREADABLE;
    if (!has_sound_leases(&system)) return FILE_WITHOUT_LEASES;
    (void)signal(SIGIO, SIG_IGN); /* sent when a process opens the file, which then waits for the lease's end */
    if (fcntl(descriptor, F_SETLEASE, users == WRITERS ? F_RDLCK : F_WRLCK) != 0) {
        if (errno == EAGAIN) return FILE_IN_USE;
        if (errno == EACCES) return FILE_OF_OTHER_OWNER;
        return errno == EINVAL ? FILE_WITHOUT_LEASES : FILE_UNREADABLE;
    }
    struct stat file;
    if (fstat(descriptor, &file) != 0) return FILE_UNREADABLE;
    stamp->status = (file_status){REGULAR_FILE, file.st_dev, file.st_ino, (uint64_t)file.st_size};
    stamp->modified = ((uint64_t)file.st_mtim.tv_sec * NANOSECONDS) + (uint64_t)file.st_mtim.tv_nsec;
    return file.st_size ? FILE_IDLE : FILE_EMPTY;
}

bool end_lease(int descriptor) { return fcntl(descriptor, F_SETLEASE, F_UNLCK) == 0; }

file_state state_of_file(const char *path, file_users users, file_stamp *stamp) {
    struct stat file;
    if (lstat(path, &file) != 0) return errno == ENOENT ? FILE_MISSING : FILE_UNREADABLE;
    if (S_ISLNK(file.st_mode)) return FILE_LINKED;
    if (!S_ISREG(file.st_mode)) return FILE_SPECIAL;
    if (file.st_nlink > 1 && users == ANY_USER) return FILE_LINKED;
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno == EWOULDBLOCK) return FILE_IN_USE;
    if (descriptor < 0) return errno == ENOENT ? FILE_MISSING : FILE_UNREADABLE;
    file_state state = state_of_descriptor(descriptor, users, stamp);
    int error = errno;
    end_lease(descriptor); /* a lease that outlived a failed close would block our own reading */
    close(descriptor);
    errno = error;
    return state;
}

/* With the pages read in at once, a fault of the disk is an error here and not a signal later. */
bool map_under_lease(int descriptor, uint64_t limit, pv_string *bytes) {
    file_stamp stamp;
    pv_string mapped = {0};
    if (state_of_descriptor(descriptor, WRITERS, &stamp) == FILE_IDLE && stamp.status.size <= limit &&
        map_descriptor(descriptor, stamp.status.size, &mapped) &&
        madvise((void *)mapped.data, mapped.size, MADV_POPULATE_READ) == 0) {
        *bytes = mapped;
        return true;
    }
    unmap_bytes(mapped);
    end_lease(descriptor);
    return false;
}
