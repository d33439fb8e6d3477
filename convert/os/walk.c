/* Searching a directory. It keeps its own stack, so no depth of folders overflows the thread's. */
#include "os/paths.h"
#include "os/sightings.h"

#include <errno.h>

typedef struct linked_directory {
    char *path;
    unsigned links; /* in the path */
} linked_directory;

typedef struct open_directory {
    char *prefix; /* its path, ready for a name to be appended */
    word_list names;
    size_t next;
} open_directory;

typedef struct directory_walk {
    entry_fn visit;
    void *user;
    sightings entered;
    LIST(open_directory) open;
    LIST(linked_directory) waiting;
} directory_walk;

static bool visit_file(const directory_walk *walk, const char *path, file_status status, int error) {
    return walk->visit(walk->user, &(directory_entry){path, path + directory_length(path), status, error});
}

static bool enter(directory_walk *walk, const char *path, file_status status) {
    if (status.inode && count_sighting(&walk->entered, status.device, status.inode) > 1) return true;
    open_directory folder = {.prefix = format_text("%s%s", path, path[directory_length(path)] ? "/" : "")};
    int error = list_folder(path, &folder.names);
    APPEND(&walk->open, folder);
    return !error || visit_file(walk, path, (file_status){0}, error);
}

static bool follow_link(directory_walk *walk, const char *path, unsigned links) {
    enum { MOST_LINKS_IN_PATH = 8 }; /* a system gives up on a path with 32 or so */
    file_status status = status_of(path);
    if (status.kind == SPECIAL_FILE) return true;
    if (status.kind != DIRECTORY) return visit_file(walk, path, status, 0);
    char *resolved = links == MOST_LINKS_IN_PATH ? full_path(path) : NULL;
    APPEND(&walk->waiting, (linked_directory){resolved ? resolved : copy_text(path), resolved ? 0 : links + 1});
    return true;
}

static bool take_name(directory_walk *walk, const char *path, unsigned links) {
    bool is_link;
    file_status status = status_of_name(path, &is_link);
    if (status.kind == NO_FILE) return visit_file(walk, path, status, errno);
    if (is_link) return follow_link(walk, path, links);
    if (status.kind == DIRECTORY) return enter(walk, path, status);
    return status.kind == SPECIAL_FILE || visit_file(walk, path, status, 0);
}

static bool walk_tree(directory_walk *walk, linked_directory root) {
    file_status status = status_of(root.path);
    bool ok = status.kind == NO_FILE ? visit_file(walk, root.path, status, errno) : enter(walk, root.path, status);
    while (walk->open.count) {
        open_directory *folder = &walk->open.items[walk->open.count - 1];
        if (ok && folder->next < folder->names.count) {
            char *path = format_text("%s%s", folder->prefix, folder->names.items[folder->next++]);
            ok = take_name(walk, path, root.links);
            free(path);
        } else {
            free(folder->prefix);
            free_words(&folder->names);
            walk->open.count--;
        }
    }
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
    free(walk.open.items);
    free(walk.waiting.items);
    free_sightings(&walk.entered);
    return ok;
}
