#include "os/durable.h"

#include "os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int error_of(int result) { return result < 0 ? errno : 0; }

/* ENOENT if the file lost its name while we waited. */
static int lock_named_file(int descriptor, const char *path) {
    struct stat locked;
    struct stat named;
    if (flock(descriptor, LOCK_EX) != 0 || fstat(descriptor, &locked) != 0 || lstat(path, &named) != 0) return errno;
    return locked.st_dev == named.st_dev && locked.st_ino == named.st_ino ? 0 : ENOENT;
}

int open_locked(const char *path, int *descriptor) {
    for (;;) {
        *descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (*descriptor < 0) return errno;
        int error = lock_named_file(*descriptor, path);
        if (!error) return 0;
        close(*descriptor);
        *descriptor = -1;
        if (error != ENOENT && error != EINTR) return error;
    }
}

int read_at(int descriptor, uint64_t offset, void *bytes, size_t *size) {
    size_t wanted = *size;
    for (*size = 0; *size < wanted;) {
        ssize_t got = pread(descriptor, (char *)bytes + *size, wanted - *size, (off_t)(offset + *size));
        if (got <= 0) return error_of((int)got);
        *size += (size_t)got;
    }
    return 0;
}

int replace_tail(int descriptor, uint64_t offset, pv_string bytes) {
    if (ftruncate(descriptor, (off_t)offset) != 0) return errno;
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = pwrite(descriptor, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        if (put < 0) return errno;
        done += (size_t)put;
    }
    return sync_descriptor(descriptor);
}

int sync_descriptor(int descriptor) { return error_of(fsync(descriptor)); }

int sync_folder(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return errno == ENOENT ? 0 : errno;
    int error = sync_descriptor(descriptor);
    close(descriptor);
    return error;
}

int resolve_output(const char *path, char **resolved) {
    if (strcmp(path, "-") == 0) return ENOTSUP;
    struct stat file;
    *resolved = realpath(path, NULL);
    if (!*resolved && errno != ENOENT) return errno;
    if (!*resolved) *resolved = full_path(path);
    if (!*resolved) return errno;
    if (lstat(*resolved, &file) != 0) return errno == ENOENT ? 0 : errno;
    file_status standard = status_of_descriptor(STDOUT_FILENO);
    bool is_standard_output = standard.kind && standard.device == file.st_dev && standard.inode == file.st_ino;
    return S_ISREG(file.st_mode) && !is_standard_output ? 0 : ENOTSUP;
}

int move_to_free_name(const char *from, const char *to) {
    return error_of((int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE)); /* musl lacks it */
}

int remove_if_present(const char *path) { return remove(path) == 0 || errno == ENOENT ? 0 : errno; }

int random_number(uint64_t *number) { return error_of(getentropy(number, sizeof *number)); }
