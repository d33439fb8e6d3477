/* Files that have no name while they are written, so that even a kill leaves nothing of them. */
#ifndef PV_OS_NAMELESS_H
#define PV_OS_NAMELESS_H

#include <stdbool.h>

/* A descriptor, or a negative number where there are no such files. */
int pv_os_open_nameless(const char *folder, unsigned mode);
/* The name must be free. After false, errno says why. */
bool pv_os_give_name(int descriptor, const char *path);

#endif
