#include "os/paths.h"

#include "os/sightings.h"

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

int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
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

typedef struct linked_directory {
    char *path;
    unsigned links; /* in the path */
} linked_directory;

typedef struct directory_walk {
    entry_fn visit;
    void *user;
    sightings entered;
    LIST(linked_directory) waiting;
} directory_walk;

static bool follow_link(directory_walk *walk, directory_entry entry, unsigned links) {
    enum { MOST_LINKS_IN_PATH = 8 }; /* the system gives up on a path with 40 */
    entry.status = status_of(entry.path);
    if (entry.status.kind == SPECIAL_FILE) return true;
    if (entry.status.kind != DIRECTORY) return walk->visit(walk->user, &entry);
    char *resolved = links == MOST_LINKS_IN_PATH ? realpath(entry.path, NULL) : NULL;
    APPEND(&walk->waiting, (linked_directory){resolved ? resolved : copy_text(entry.path), resolved ? 0 : links + 1});
    return true;
}

static bool walk_tree(directory_walk *walk, linked_directory root) {
    char *roots[] = {root.path, NULL};
    FTS *tree = allocated(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names));
    bool ok = true;
    for (FTSENT *found; ok && (found = fts_read(tree));) {
        directory_entry entry = {.path = found->fts_path, .name = found->fts_name};
        switch (found->fts_info) {
        case FTS_D:
            if (count_sighting(&walk->entered, found->fts_statp->st_dev, found->fts_statp->st_ino) > 1)
                fts_set(tree, found, FTS_SKIP);
            break;
        case FTS_SL: ok = follow_link(walk, entry, root.links); break;
        case FTS_F:
            entry.status = status_from(found->fts_statp);
            ok = walk->visit(walk->user, &entry);
            break;
        case FTS_DNR:
        case FTS_ERR:
        case FTS_NS:
            entry.error = found->fts_errno ? found->fts_errno : EIO;
            ok = walk->visit(walk->user, &entry);
            break;
        default: break;
        }
    }
    fts_close(tree);
    return ok;
}

bool walk_directory(const char *path, entry_fn visit, void *user) {
    directory_walk walk = {.visit = visit, .user = user};
    APPEND(&walk.waiting, (linked_directory){copy_text(path), 0});
    bool ok = true;
    for (size_t i = 0; i < walk.waiting.count; i++) {
        ok = ok && walk_tree(&walk, walk.waiting.items[i]);
        free(walk.waiting.items[i].path);
    }
    free(walk.waiting.items);
    free_sightings(&walk.entered);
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
