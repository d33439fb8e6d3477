#include "os/nameless.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { LINK_SIZE = 32 };

/* Linking the descriptor itself needs a privilege. */
static const char *link_to(int descriptor, char link[LINK_SIZE]) {
    (void)snprintf(link, LINK_SIZE, "/proc/self/fd/%d", descriptor);
    return link;
}

int pv_os_open_nameless(const char *folder, unsigned mode) {
    char link[LINK_SIZE];
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (descriptor < 0 || access(link_to(descriptor, link), F_OK) == 0) return descriptor;
    close(descriptor); /* without /proc it could never get a name */
    return -1;
}

bool pv_os_give_name(int descriptor, const char *path) {
    char link[LINK_SIZE];
    return linkat(AT_FDCWD, link_to(descriptor, link), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
