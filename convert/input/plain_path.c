#include "input/plain_path.h"

#include "os/paths.h"

static bool has_drive(pv_string path) {
    return path.size >= 3 && path.data[1] == ':' && (path.data[2] == '/' || path.data[2] == '\\');
}

/* Of / or C:/, and 0 for a relative path. */
static size_t size_of_root(pv_string path) {
    if (has_drive(path)) return 3;
    return path.size && path.data[0] == '/';
}

char *plain_path(pv_string path) {
    char *parts = copy_bytes(path);
    char *plain = copy_bytes(path);
    size_t root = size_of_root(path);
    if (root) plain[root - 1] = '/';
    size_t size = root;
    size_t fixed = root; /* no later .. removes this much */
    for (char *rest = parts + root; rest;) {
        const char *part = cut_word(&rest, has_drive(path) ? "/\\" : "/");
        bool goes_up = strcmp(part, "..") == 0;
        if (goes_up && size > fixed) {
            while (--size > fixed && plain[size] != '/') {}
        } else if (*part && strcmp(part, ".") != 0 && !(goes_up && root)) {
            if (size > root) plain[size++] = '/';
            for (; *part; part++) plain[size++] = *part;
            if (goes_up) fixed = size;
        }
    }
    plain[size] = '\0';
    free(parts);
    return plain;
}

char *path_from(const char *folder, pv_string path) {
    if (!*folder || size_of_root(path)) return plain_path(path);
    char *joined = format_text("%s/%.*s", folder, (int)path.size, path.size ? path.data : "");
    char *plain = plain_path(string_of(joined));
    free(joined);
    return plain;
}

const char *path_below(const char *folder, const char *path) {
    size_t size = strlen(folder);
    if (size == 0) return size_of_root(string_of(path)) ? NULL : path;
    if (strncmp(path, folder, size) != 0) return NULL;
    if (folder[size - 1] == '/') return path + size;
    return path[size] == '/' ? path + size + 1 : NULL;
}

char *current_directory(void) {
    const char *named = getenv("PWD");
    file_status here = status_of(".");
    if (named && size_of_root(string_of(named)) && leads_to(named, here.device, here.inode))
        return plain_path(string_of(named));
    char *resolved = full_path(".");
    char *plain = plain_path(string_of(resolved ? resolved : ""));
    free(resolved);
    return plain;
}
