/* What the file system says of a path. Paths are in UTF-8 on Windows. */
#ifndef PROFVET_OS_PATHS_H
#define PROFVET_OS_PATHS_H

#include "util/text.h"

typedef enum file_kind { NO_FILE /* errno says why */, REGULAR_FILE, DIRECTORY, SPECIAL_FILE } file_kind;

typedef struct file_status {
    file_kind kind;
    uint64_t device, inode, size; /* the inode is 0 where the system tells none */
} file_status;

/* Follows symbolic links. */
file_status status_of(const char *path);
/* Does not. A link is a SPECIAL_FILE. */
file_status status_of_name(const char *path, bool *is_link);
bool leads_to(const char *path, uint64_t device, uint64_t inode);
/* True also of a symbolic link that leads nowhere. */
bool name_is_taken(const char *path);

/* Of the part before the file's own name, with its slash. */
int directory_length(const char *path);
/* Whether it must not be appended to a folder. */
bool is_rooted(const char *path);
/* With '/' wherever the system would see a folder end. For the caller to free. */
char *with_slashes(const char *path);
/* With its folder resolved, since the file may not exist yet. NULL if the folder does not; errno then says why. For the
 * caller to free. */
char *full_path(const char *path);
/* Takes a result of full_path. */
bool is_null_device(const char *full);

/* These return 0 or an errno. The names come in the order of their bytes. */
int list_folder(const char *path, word_list *names);
int make_folder(const char *path);

typedef struct directory_entry {
    const char *path, *name;
    file_status status;
    int error; /* the errno, if it cannot be looked at */
} directory_entry;

/* False ends the walk. */
typedef bool (*entry_fn)(void *user, const directory_entry *entry);
/* Visits each regular file, broken link and failure below a directory, following links. In name order, so that the
 * result does not depend on the file system. Each directory is entered once, and those that only a link leads to come
 * last. False if `visit` ended the walk. */
bool walk_directory(const char *path, entry_fn visit, void *user);

/* For a library that reads through a descriptor. It does not wait for a FIFO's writer. Negative if there is none. */
int open_descriptor(const char *path);
file_status status_of_descriptor(int descriptor);
void close_descriptor(int descriptor);

#endif
