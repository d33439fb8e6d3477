#include "os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static file_status status_from(const struct stat *status) {
    file_status file = {SPECIAL_FILE, status->st_dev, status->st_ino, (uint64_t)status->st_size};
    if (S_ISREG(status->st_mode)) file.kind = REGULAR_FILE;
    if (S_ISDIR(status->st_mode)) file.kind = DIRECTORY;
    return file;
}

file_status status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status_from(&status) : (file_status){0};
}

bool leads_to(const char *path, uint64_t device, uint64_t inode) {
    file_status status = status_of(path);
    return status.kind != NO_FILE && status.device == device && status.inode == inode;
}

bool name_is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

char *full_path(const char *path) {
    char *resolved = strcmp(path, "-") == 0 ? copy_text(path) : realpath(path, NULL);
    if (resolved) return resolved;
    char *copies[] = {copy_text(path), copy_text(path)};
    char *folder = realpath(dirname(copies[0]), NULL);
    if (folder) resolved = format_text("%s/%s", folder, basename(copies[1]));
    free(folder);
    free(copies[0]);
    free(copies[1]);
    return resolved;
}

static int compare_names(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

bool walk_directory(char *path, entry_fn visit, void *user) {
    char *roots[] = {path, NULL};
    FTS *walk = allocated(fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names));
    bool ok = true;
    for (const FTSENT *found; ok && (found = fts_read(walk));) {
        directory_entry entry = {.path = found->fts_path, .name = found->fts_name};
        int kind = found->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            entry.error = found->fts_errno ? found->fts_errno : EIO;
        else if (kind == FTS_F) entry.status = status_from(found->fts_statp);
        else if (kind != FTS_SLNONE) continue;
        ok = visit(user, &entry);
    }
    fts_close(walk);
    return ok;
}

int open_descriptor(const char *path) { return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); }

file_status status_of_descriptor(int descriptor) {
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 ? status_from(&status) : (file_status){0};
}

void close_descriptor(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}
