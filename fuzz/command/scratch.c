/* Every function that takes a path is wrapped, and puts the folder's own path in front. No link leads to another
 * depth, so counting the .. in a path tells whether it leaves. tests/fuzz/test_targets.py watches the system calls,
 * in case the command starts to use another function. */
#include "command/scratch.h"

#include "harness/session.h"
#include "harness/wrap.h"
#include "os/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PATH = 1024, WATCHED_DESCRIPTORS = 8 };

static char root[PATH_MAX];
static size_t root_size;
static bool entered;
static unsigned descriptors_at_entry;

typedef struct real_path {
    char text[PATH_MAX + LONGEST_PATH];
} real_path;

static bool climbs_out(const char *path) {
    for (int depth = 0; *path; path += strspn(path, "/")) {
        size_t size = strcspn(path, "/");
        if (size > 2 || strspn(path, ".") < size) depth++;
        else if (size == 2 && --depth < 0) return true;
        path += size;
    }
    return false;
}

/* One that is refused becomes empty, which names no file. */
static real_path place_of(const char *path) {
    real_path real = {""};
    /* libdw asks the system where the binary is. */
    if (entered && strncmp(path, root, root_size) == 0 && path[root_size] == '/') path += root_size;
    if (!entered) snprintf(real.text, sizeof real.text, "%s", path);
    else if (*path && strlen(path) < LONGEST_PATH && !climbs_out(path))
        snprintf(real.text, sizeof real.text, "%s/%s", root, path);
    return real;
}

static int open_inside(const char *path, int flags, va_list rest) {
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    return openat(AT_FDCWD, place_of(path).text, flags, mode);
}

/* Defined and not wrapped, so that shared libraries call them too. */
#define REPLACE_OPEN(name)                                                                                             \
    int replaced_##name(const char *path, int flags, ...) __asm__(#name);                                              \
    int replaced_##name(const char *path, int flags, ...) {                                                            \
        va_list rest;                                                                                                  \
        va_start(rest, flags);                                                                                         \
        int descriptor = open_inside(path, flags, rest);                                                               \
        va_end(rest);                                                                                                  \
        return descriptor;                                                                                             \
    }
REPLACE_OPEN(open)   /* NOLINT(misc-use-internal-linkage) */
REPLACE_OPEN(open64) /* NOLINT(misc-use-internal-linkage) */

PVF_WRAP(int, stat64, const char *path, void *status) { return real_stat64(place_of(path).text, status); }
PVF_WRAP(int, lstat64, const char *path, void *status) { return real_lstat64(place_of(path).text, status); }
PVF_WRAP(DIR *, opendir, const char *path) { return real_opendir(place_of(path).text); }
PVF_WRAP(int, mkdir, const char *path, mode_t mode) { return real_mkdir(place_of(path).text, mode); }
PVF_WRAP(int, unlink, const char *path) { return real_unlink(place_of(path).text); }
PVF_WRAP(int, remove, const char *path) { return real_remove(place_of(path).text); }
PVF_WRAP(int, rename, const char *from, const char *to) { return real_rename(place_of(from).text, place_of(to).text); }

PVF_WRAP(int, move_to_free_name, const char *from, const char *to) {
    return real_move_to_free_name(place_of(from).text, place_of(to).text);
}

/* An output with no name yet is reached through its descriptor's link. */
static bool is_descriptor_link(const char *path) {
    static const char folder[] = "/proc/self/fd/";
    return strncmp(path, folder, strlen(folder)) == 0 && !strpbrk(path + strlen(folder), "./");
}

PVF_WRAP(int, access, const char *path, int how) {
    return real_access(is_descriptor_link(path) ? path : place_of(path).text, how);
}

PVF_WRAP(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return real_linkat(from_folder, is_descriptor_link(from) ? from : place_of(from).text, to_folder, place_of(to).text,
                       flags);
}

PVF_WRAP(ssize_t, readlink, const char *path, char *target, size_t size) {
    return real_readlink(place_of(path).text, target, size);
}

PVF_WRAP(char *, realpath, const char *path, char *room) {
    char *full = real_realpath(place_of(path).text, room);
    if (!full || !entered) return full;
    const char *inner = full[root_size] ? full + root_size : "/";
    return memmove(full, inner, strlen(inner) + 1);
}

static void remove_root(void) { rmdir(root); }

static void make_root(void) {
    const char *parent = getenv("TMPDIR");
    char *pattern = format_text("%s/profvet-fuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    pvf_require(NULL, mkdtemp(pattern) && real_realpath(pattern, root), "a scratch folder can be made");
    free(pattern);
    root_size = strlen(root);
    atexit(remove_root);
}

/* A leaked descriptor is among the lowest that were free. */
static unsigned free_descriptors(void) {
    int taken[WATCHED_DESCRIPTORS];
    unsigned sum = 0;
    for (size_t i = 0; i < COUNT_OF(taken); i++) sum += (unsigned)(taken[i] = dup(STDERR_FILENO));
    for (size_t i = 0; i < COUNT_OF(taken); i++) close_descriptor(taken[i]);
    return sum;
}

void pvf_enter_scratch(void) {
    if (!root_size) make_root();
    file_status folder = status_of(root);
    entered = true;
    pvf_require(NULL, leads_to("/", folder.device, folder.inode), "the scratch folder stands for /");
    descriptors_at_entry = free_descriptors();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    return walk->level > 0 ? real_remove(path) : 0;
}

void pvf_leave_scratch(void) {
    entered = false;
    pvf_require(NULL, free_descriptors() == descriptors_at_entry, "every file is closed");
    pvf_require(NULL, nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0, "the scratch folder can be emptied");
}

bool pvf_put_file(const char *path, pv_string content) {
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        char *folder = copy_bytes((pv_string){path, (size_t)(slash - path)});
        make_folder(folder);
        free(folder);
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return false;
    bool written = write(descriptor, content.data, content.size) == (ssize_t)content.size;
    pvf_require(NULL, close(descriptor) == 0 && written, "the scratch folder has room");
    return true;
}

void pvf_put_link(const char *path, const char *name) {
    int ignored = strchr(name, '/') || !name[strspn(name, ".")] ? 0 : symlink(name, place_of(path).text);
    (void)ignored;
}

static word_list listed;

static int list_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)kind;
    (void)walk;
    if (S_ISREG(status->st_mode)) APPEND(&listed, copy_text(path + root_size));
    return 0;
}

word_list pvf_list_files(void) {
    listed = (word_list){0};
    pvf_require(NULL, nftw(root, list_entry, 8, FTW_PHYS) == 0, "the scratch folder can be listed");
    return listed;
}
