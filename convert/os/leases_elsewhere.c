/* Only Linux has leases, which tell whether a process still writes a file. Without them, --consume is refused
 * and every profile is copied. */
#include "os/durable.h"
#include "os/file_state.h"

#include <errno.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): the headers fix the parameters */

file_state state_of_file(const char *path, file_users users, file_stamp *stamp) { return FILE_WITHOUT_LEASES; }
bool map_under_lease(int descriptor, uint64_t limit, pv_string *bytes) { return false; }
bool end_lease(int descriptor) { return false; }

int resolve_output(const char *path, char **resolved) { return ENOSYS; }
int open_locked(const char *path, int *descriptor) { return ENOSYS; }
int read_at(int descriptor, uint64_t offset, void *bytes, size_t *size) { return ENOSYS; }
int replace_tail(int descriptor, uint64_t offset, pv_string bytes) { return ENOSYS; }
int sync_descriptor(int descriptor) { return ENOSYS; }
int sync_folder(const char *path) { return ENOSYS; }
int move_to_free_name(const char *from, const char *to) { return ENOSYS; }
int remove_if_present(const char *path) { return ENOSYS; }
int random_number(uint64_t *number) { return ENOSYS; }

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
