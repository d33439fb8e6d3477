#include "os/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static file_status status_from(const struct stat *status) {
    file_status file = {SPECIAL_FILE, (uint64_t)status->st_dev, status->st_ino, (uint64_t)status->st_size};
    if (S_ISREG(status->st_mode)) file.kind = REGULAR_FILE;
    if (S_ISDIR(status->st_mode)) file.kind = DIRECTORY;
    return file;
}

file_status status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status_from(&status) : (file_status){0};
}

file_status status_of_name(const char *path, bool *is_link) {
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    *is_link = exists && S_ISLNK(status.st_mode);
    return exists ? status_from(&status) : (file_status){0};
}

int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

bool is_rooted(const char *path) { return *path == '/'; }

char *with_slashes(const char *path) { return copy_text(path); }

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

bool is_null_device(const char *full) { return strcmp(full, "/dev/null") == 0; }

int list_folder(const char *path, word_list *names) {
    DIR *folder = opendir(path);
    if (!folder) return errno;
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(folder)); errno = 0)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            APPEND(names, copy_text(entry->d_name));
    int error = errno;
    closedir(folder);
    sort_words(names);
    return error;
}

int make_folder(const char *path) { return mkdir(path, 0777) == 0 ? 0 : errno; }

int open_descriptor(const char *path) { return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); }

file_status status_of_descriptor(int descriptor) {
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 ? status_from(&status) : (file_status){0};
}

void close_descriptor(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}
