#include "files.h"

#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_TEXT_FILE (UINT64_C(1) << 30)
enum { FIRST_CAPACITY = 1 << 16, CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static bool reserve(file_buffer *buffer, uint64_t capacity) {
    if (capacity <= buffer->capacity) return true;
    /* Huge pages spare a fault for every 4 KiB that is read. */
    size_t alignment = capacity < HUGE_PAGE / 2 ? CACHE_LINE : HUGE_PAGE;
    capacity += (0 - capacity) % alignment;
    char *data = capacity <= PTRDIFF_MAX ? aligned_alloc(alignment, (size_t)capacity) : NULL;
    if (!data) {
        errno = ENOMEM;
        return false;
    }
    if (alignment == HUGE_PAGE) madvise(data, (size_t)capacity, MADV_HUGEPAGE);
    if (buffer->size) memcpy(data, buffer->data, buffer->size);
    free(buffer->data);
    buffer->data = data;
    buffer->capacity = (size_t)capacity;
    return true;
}

static read_result read_all(int fd, uint64_t limit, file_buffer *buffer) {
    struct stat before;
    if (fstat(fd, &before) != 0) return READ_FAILED;
    uint64_t expected = S_ISREG(before.st_mode) ? (uint64_t)before.st_size : 0;
    if (expected > limit) return READ_TOO_LARGE;
    /* One byte more lets the read that finds the end fit, and one holds the NUL. */
    if (!reserve(buffer, expected ? expected + 2 : FIRST_CAPACITY)) return READ_FAILED;
    for (;;) {
        if (buffer->size > limit) return READ_TOO_LARGE;
        if (buffer->size + 1 == buffer->capacity && !reserve(buffer, 2 * (uint64_t)buffer->capacity))
            return READ_FAILED;
        ssize_t got = read(fd, buffer->data + buffer->size, buffer->capacity - 1 - buffer->size);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return READ_FAILED;
        if (got > 0) buffer->size += (size_t)got;
    }
    buffer->data[buffer->size] = '\0';

    struct stat after;
    if (!S_ISREG(before.st_mode)) return READ_DONE;
    if (fstat(fd, &after) != 0) return READ_FAILED;
    bool same = after.st_size == before.st_size && after.st_mtim.tv_sec == before.st_mtim.tv_sec &&
                after.st_mtim.tv_nsec == before.st_mtim.tv_nsec;
    return same ? READ_DONE : READ_CHANGED;
}

read_result read_file(const char *path, uint64_t limit, file_buffer *buffer) {
    buffer->size = 0;
    if (strcmp(path, "-") == 0) return read_all(STDIN_FILENO, limit, buffer);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return READ_FAILED;
    read_result result = read_all(fd, limit, buffer);
    int error = errno;
    close(fd);
    errno = error;
    return result;
}

bool accept_text(const char *path, const char *what, file_buffer *buffer) {
    static const char mark[] = "\xef\xbb\xbf";
    if (strlen(buffer->data) != buffer->size)
        return give_up("%s: the %s holds NUL bytes; if it is UTF-16, save it as UTF-8", path, what);
    for (const char *cr = strchr(buffer->data, '\r'); cr; cr = strchr(cr + 1, '\r'))
        if (cr[1] != '\n' && cr[1] != '\r' && cr[1] != '\0')
            return give_up("%s: the %s has a CR that no LF follows; line ends must be LF or CRLF", path, what);
    if (strncmp(buffer->data, mark, strlen(mark)) == 0) {
        buffer->size -= strlen(mark);
        memmove(buffer->data, buffer->data + strlen(mark), buffer->size + 1);
    }
    return true;
}

bool read_text_file(const char *path, const char *what, file_buffer *buffer) {
    switch (read_file(path, LARGEST_TEXT_FILE, buffer)) {
    case READ_DONE: return accept_text(path, what, buffer);
    case READ_TOO_LARGE: return give_up("%s: the %s is larger than 1 GiB (a fixed limit)", path, what);
    case READ_CHANGED: return give_up("%s: the %s changed while it was read", path, what);
    default: return give_up("%s: cannot read the %s: %s", path, what, strerror(errno));
    }
}

char *next_trimmed_line(char **rest) {
    static const char blanks[] = " \t\r";
    char *line = strsep(rest, "\n");
    if (!line) return NULL;
    line += strspn(line, blanks);
    for (size_t size = strlen(line); size > 0 && strchr(blanks, line[size - 1]); size--) line[size - 1] = '\0';
    return line;
}
