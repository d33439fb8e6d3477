/* macOS has no such files. */
#include "os/nameless.h"

#include <errno.h>

int pv_os_open_nameless(const char *folder, unsigned mode) {
    (void)folder;
    (void)mode;
    return -1;
}

bool pv_os_give_name(int descriptor, const char *path) {
    (void)descriptor;
    (void)path;
    errno = ENOTSUP;
    return false;
}
