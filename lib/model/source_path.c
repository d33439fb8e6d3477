#include "model/source_path.h"

#include "core/str.h"

bool pv_is_windows_absolute(pv_string path) {
    int letter = pv_str_at(path, 0) | 0x20;
    bool has_drive = letter >= 'a' && letter <= 'z' && pv_str_at(path, 1) == ':';
    return has_drive ? pv_str_at(path, 2) == '\\' || pv_str_at(path, 2) == '/'
                     : pv_str_starts(path, PV_LITERAL("\\\\"));
}

bool pv_is_absolute_path(pv_string path) { return pv_str_at(path, 0) == '/' || pv_is_windows_absolute(path); }

typedef struct path_builder {
    char *text;
    size_t size;
    size_t fixed; /* the root, or the leading .. of a relative path, which no later .. removes */
    bool rooted, for_windows;
    char separator;
} path_builder;

static bool is_separator(const path_builder *b, int byte) { return byte == '/' || (b->for_windows && byte == '\\'); }

static size_t end_of_part(const path_builder *b, pv_string path, size_t at) {
    while (at < path.size && !is_separator(b, pv_str_at(path, at))) at++;
    return at;
}

/* The size of /, C:\ or //server/. */
static size_t size_of_root(const path_builder *b, pv_string directory) {
    if (!pv_is_absolute_path(directory)) return 0;
    if (!is_separator(b, pv_str_at(directory, 0))) return 3;
    size_t server_end = is_separator(b, pv_str_at(directory, 1)) ? end_of_part(b, directory, 2) : 0;
    return server_end > 2 ? (size_t)pv_min(server_end + 1, directory.size) : 1;
}

static void add_part(path_builder *b, pv_string part) {
    bool goes_up = pv_str_equal(part, PV_LITERAL(".."));
    if (goes_up && b->size > b->fixed) {
        while (--b->size > b->fixed && b->text[b->size] != b->separator) {}
        return;
    }
    if (part.size == 0 || pv_str_equal(part, PV_LITERAL(".")) || (goes_up && b->rooted)) return;
    if (b->size && !is_separator(b, b->text[b->size - 1])) b->text[b->size++] = b->separator;
    memcpy(b->text + b->size, part.data, part.size);
    b->size += part.size;
    if (goes_up) b->fixed = b->size;
}

static void add_parts(path_builder *b, pv_string path) {
    while (path.size) {
        size_t end = end_of_part(b, path, 0);
        add_part(b, pv_str_head(path, end));
        path = pv_str_drop(path, end + 1);
    }
}

bool pv_join_path(pv_string directory, pv_string name, pv_arena *arena, pv_string *path) {
    path_builder b = {.text = pv_arena_alloc(arena, (uint64_t)directory.size + name.size + 1, 1),
                      .for_windows = pv_is_windows_absolute(directory)};
    if (!b.text) return false;
    b.separator = b.for_windows && pv_str_has(directory, '\\') ? '\\' : '/';
    b.size = b.fixed = size_of_root(&b, directory);
    b.rooted = b.size > 0;
    if (b.rooted) memcpy(b.text, directory.data, b.size);
    add_parts(&b, pv_str_drop(directory, b.size));
    add_parts(&b, name);
    *path = (pv_string){b.text, b.size};
    return true;
}
