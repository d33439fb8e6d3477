/* Linux grants a write lease only on a file that no one else has open or mapped, and a read lease only on one that no
 * one can write. */
#include "os/file_state.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define NANOSECONDS UINT64_C(1000000000)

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

file_state state_of_file(const char *path, file_users users, file_stamp *stamp) {
    struct stat file;
    if (lstat(path, &file) != 0) return errno == ENOENT ? FILE_MISSING : FILE_UNREADABLE;
    if (S_ISLNK(file.st_mode)) return FILE_LINKED;
    if (!S_ISREG(file.st_mode)) return FILE_SPECIAL;
    if (file.st_nlink > 1 && users == ANY_USER) return FILE_LINKED;
    (void)signal(SIGIO, SIG_IGN); /* sent when a process opens the file, which then waits for our close */
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno == EWOULDBLOCK) return FILE_IN_USE;
    if (descriptor < 0) return errno == ENOENT ? FILE_MISSING : FILE_UNREADABLE;
    file_state state = state_of_descriptor(descriptor, users, stamp);
    int error = errno;
    fcntl(descriptor, F_SETLEASE, F_UNLCK); /* a lease that outlived a failed close would block our own reading */
    close(descriptor);
    errno = error;
    return state;
}
