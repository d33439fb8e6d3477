/* Changes to files and folders that must outlast a power cut. Each function that returns an int gives 0 or an errno. */
#ifndef PROFVET_OS_DURABLE_H
#define PROFVET_OS_DURABLE_H

#include "util/text.h"

/* Opens or creates a file, and waits until it alone has it locked. Whoever had it before may have removed it. */
int open_locked(const char *path, int *descriptor);
/* Reads fewer than `*size` bytes only at the end of the file, and says how many. */
int read_at(int descriptor, uint64_t offset, void *bytes, size_t *size);
/* Replaces all from `offset` on, and syncs the file. */
int replace_tail(int descriptor, uint64_t offset, pv_string bytes);

int sync_descriptor(int descriptor);
/* Of the names in it. A folder that is gone has none. */
int sync_folder(const char *path);

/* The absolute path at which an output will stand, for the caller to free. ENOTSUP if it would be written in
 * place, and for a link that leads nowhere, whose path would change once it is written. ENOSYS on a system that has
 * no leases, where none of these functions works. */
int resolve_output(const char *path, char **resolved);

/* EEXIST if the name is taken. */
int move_to_free_name(const char *from, const char *to);
/* Of a file or an empty folder. It is no failure if it is gone already. */
int remove_if_present(const char *path);

/* For a name that no other process chooses. */
int random_number(uint64_t *number);

#endif
