#include "os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int open_for_reading(const char *path) {
    return strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
}

bool read_piece(int descriptor, char *room, size_t size, size_t *got) {
    ssize_t count;
    do count = read(descriptor, room, size);
    while (count < 0 && errno == EINTR);
    *got = count < 0 ? 0 : (size_t)count;
    return count >= 0;
}

int64_t position_of(int descriptor) { return lseek(descriptor, 0, SEEK_CUR); }

void move_to(int descriptor, int64_t position) { lseek(descriptor, position, SEEK_SET); }
