/* POSIX's strerror_r, and not glibc's. */
#undef _GNU_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the standard's name */

#include "os/file.h"

#include "os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 16, LARGEST_TRANSFER = 1 << 30 };

static size_t one_transfer(size_t size) { return size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER; }

static int check_unchanged(int descriptor, const struct stat *before) {
    struct stat after;
    if (fstat(descriptor, &after) != 0) return errno;
    if (after.st_size != before->st_size) return ESTALE;
    bool same = after.st_mtim.tv_sec == before->st_mtim.tv_sec && after.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
    return same ? 0 : EBUSY;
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
    int error = pv_os_lock_for_reading(descriptor);
    if (!error) error = read_all(descriptor, limit, buffer, make_room, user);
    close(descriptor);
    return error;
}

int pv_os_write(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(descriptor, (const char *)bytes + done, one_transfer(size - done));
        if (put < 0 && errno != EINTR) return errno;
        if (put > 0) done += (size_t)put;
    }
    return 0;
}

const char *pv_os_describe(int error, pv_os_reason *room) {
    return strerror_r(error, room->text, sizeof room->text) == 0 ? room->text : "unknown error";
}
