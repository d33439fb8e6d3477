/* POSIX's strerror_r, and not glibc's. */
#undef _GNU_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the standard's name */

#include "os/file.h"

#include "os/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 16, LARGEST_TRANSFER = 1 << 30, NAMES_TRIED = 16 };

static size_t one_transfer(size_t size) { return size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER; }

static int check_unchanged(int descriptor, const struct stat *before) {
    struct stat after;
    if (fstat(descriptor, &after) != 0) return errno;
    bool same = after.st_size == before->st_size && after.st_mtim.tv_sec == before->st_mtim.tv_sec &&
                after.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
    return same ? 0 : ESTALE;
}

static int read_all(int descriptor, uint64_t limit, pv_buffer *buffer, pv_room_fn make_room, void *user) {
    struct stat before;
    if (fstat(descriptor, &before) != 0) return errno;
    uint64_t expected = S_ISREG(before.st_mode) ? (uint64_t)before.st_size : 0;
    if (expected > limit) return EFBIG;
    /* One byte more lets the read that finds the end fit, and one holds the NUL. */
    if (!make_room(user, buffer, expected ? expected + 2 : FIRST_CAPACITY)) return ENOMEM;
    for (;;) {
        if (buffer->size > limit) return EFBIG;
        if (buffer->size + 1 == buffer->capacity && !make_room(user, buffer, (uint64_t)buffer->capacity + 1))
            return ENOMEM;
        size_t room = one_transfer(buffer->capacity - 1 - buffer->size);
        ssize_t got = read(descriptor, buffer->data + buffer->size, room);
        if (got == 0) return S_ISREG(before.st_mode) ? check_unchanged(descriptor, &before) : 0;
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) buffer->size += (size_t)got;
    }
}

int pv_os_read_file(const char *path, uint64_t limit, pv_buffer *buffer, pv_room_fn make_room, void *user) {
    if (!path) return read_all(STDIN_FILENO, limit, buffer, make_room, user);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    int error = read_all(descriptor, limit, buffer, make_room, user);
    close(descriptor);
    return error;
}

/* mkstemp would need the umask, which cannot be read without changing it for every thread. */
static int create_beside(pv_os_output *out, mode_t mode) {
    const char *slash = strrchr(out->target, '/');
    int folder = slash ? (int)(slash - out->target) + 1 : 0;
    for (unsigned i = 0; i < NAMES_TRIED; i++) {
        if (snprintf(out->unfinished, PATH_MAX, "%.*s.%016" PRIx64 PV_UNFINISHED_SUFFIX, folder, out->target,
                     pv_os_random() + i) >= PATH_MAX)
            return ENAMETOOLONG;
        out->descriptor = open(out->unfinished, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (out->descriptor >= 0) return 0;
        if (errno != EEXIST) return errno;
    }
    return EEXIST;
}

int pv_os_create(pv_os_output *out, const char *path) {
    struct stat older;
    if (lstat(path, &older) != 0) {
        if (errno != ENOENT) return errno;
        return snprintf(out->target, PATH_MAX, "%s", path) < PATH_MAX ? create_beside(out, 0666) : ENAMETOOLONG;
    }
    if (stat(path, &older) != 0) return errno;
    if (!S_ISREG(older.st_mode)) return S_ISDIR(older.st_mode) ? EISDIR : ENOTSUP;
    if (access(path, W_OK) != 0 || !realpath(path, out->target)) return errno;
    int error = create_beside(out, older.st_mode & 0777);
    if (!error) fchmod(out->descriptor, older.st_mode & 0777); /* undoes the umask; some file systems have no modes */
    return error;
}

int pv_os_write(const pv_os_output *out, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(out->descriptor, (const char *)bytes + done, one_transfer(size - done));
        if (put < 0 && errno != EINTR) return errno;
        if (put > 0) done += (size_t)put;
    }
    return 0;
}

int pv_os_commit(const pv_os_output *out) {
    if (close(out->descriptor) == 0 && rename(out->unfinished, out->target) == 0) return 0;
    int error = errno;
    unlink(out->unfinished);
    return error;
}

void pv_os_abandon(const pv_os_output *out) {
    close(out->descriptor);
    unlink(out->unfinished);
}

const char *pv_os_describe(int error, pv_os_reason *room) {
    return strerror_r(error, room->text, sizeof room->text) == 0 ? room->text : "unknown error";
}
