/* Whether any process has a file open or mapped, and keeping writers out. A lock would do neither, since most
 * writers take none. */
#ifndef PROFVET_OS_FILE_STATE_H
#define PROFVET_OS_FILE_STATE_H

#include "os/paths.h"

typedef enum file_state {
    FILE_IDLE,
    FILE_IN_USE,
    FILE_EMPTY,
    FILE_MISSING,
    FILE_LINKED, /* a symbolic link, or one of several hard links */
    FILE_SPECIAL,
    FILE_OF_OTHER_OWNER, /* for these two, the system cannot tell */
    FILE_WITHOUT_LEASES,
    FILE_UNREADABLE /* errno says why */
} file_state;

typedef enum file_users { ANY_USER, WRITERS } file_users;

typedef struct file_stamp {
    file_status status;
    uint64_t modified; /* in nanoseconds */
} file_stamp;

/* The stamp is that of an idle file, taken while no one could open it. */
file_state state_of_file(const char *path, file_users users, file_stamp *stamp);

/* Maps a file of at most `limit` bytes and reads its pages in, if no one can write it. Whoever opens it for writing
 * then waits for end_lease, so the bytes are as steady as a copy. False, with nothing held, if that cannot be had. */
bool map_under_lease(int descriptor, uint64_t limit, pv_string *bytes);
/* False if the system has ended it already, which it does for a writer that has waited too long. */
bool end_lease(int descriptor);

#endif
