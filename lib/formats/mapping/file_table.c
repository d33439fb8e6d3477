/* A unit's list of source files, and the joining of relative paths to its compilation directory. */
#include "core/str.h"
#include "core/zlib_stream.h"
#include "formats/mapping/layout.h"

/* A binary may be read on another system than it was built on, so a path's own form says whose rules it follows. */
static bool is_windows_absolute(pv_string path) {
    int letter = pv_str_at(path, 0) | 0x20;
    bool has_drive = letter >= 'a' && letter <= 'z' && pv_str_at(path, 1) == ':';
    return has_drive ? pv_str_at(path, 2) == '\\' || pv_str_at(path, 2) == '/'
                     : pv_str_starts(path, PV_LITERAL("\\\\"));
}

static bool is_absolute(pv_string path) { return pv_str_at(path, 0) == '/' || is_windows_absolute(path); }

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
    if (!is_absolute(directory)) return 0;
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

/* Joins the two, and removes . and x/.. without asking the file system. */
static bool join(pv_string directory, pv_string name, pv_arena *arena, pv_string *path) {
    path_builder b = {.text = pv_arena_alloc(arena, (uint64_t)directory.size + name.size + 1, 1),
                      .for_windows = is_windows_absolute(directory)};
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

static bool unpack(pv_cur *c, pv_cur *names) {
    uint64_t plain_size;
    uint64_t packed_size;
    return pv_uleb(c, "table's plain length", &plain_size) && pv_uleb(c, "table's zlib length", &packed_size) &&
           (packed_size ? pv_inflate(c, packed_size, plain_size, c->region, names)
                        : pv_take(c, plain_size, 1, c->region, names)) &&
           pv_expect_end(c);
}

static bool read_path(pv_cur *names, const pv_string *directory, pv_arena *arena, pv_string *path) {
    pv_place place = pv_here(names);
    uint64_t size;
    pv_string name;
    if (!pv_uleb(names, "path's length", &size) || !pv_text(names, size, "path", &name)) return false;
    if (directory && !is_absolute(name))
        return pv_spend(names->ps, directory->size, place) && join(*directory, name, arena, path);
    *path = (pv_string){pv_arena_copy(arena, name.data, name.size, 1), name.size};
    return path->data != NULL;
}

bool pv_decode_file_table(pv_parse *ps, const pv_stored_table *stored, pv_string compilation_dir, pv_arena *arena,
                          pv_file_table *table) {
    pv_cur c = pv_reopen(ps, stored->bytes, stored->offset, stored->stream_at, "the file table");
    pv_place place = pv_here(&c);
    uint64_t count;
    if (!pv_uleb(&c, "number of paths", &count)) return false;
    if (count == 0 || count >= UINT32_MAX)
        return pv_fail(ps, PV_R_BAD_MAPPING, place,
                       "a file table has %" PRIu64 " paths, which no compiler writes; the table is damaged", count);
    pv_cur names = c;
    if (stored->version >= PV_MAPPING_WITH_RECORD_SECTION && !unpack(&c, &names)) return false;
    if (!pv_need(&names, count, 1, "the list of paths")) return false;
    pv_string *paths = pv_arena_alloc(arena, count, sizeof *paths);
    if (!paths) return false;

    const pv_string *directory = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!read_path(&names, directory, arena, &paths[i])) return false;
        if (i == 0 && stored->version >= PV_MAPPING_WITH_DIRECTORY) {
            directory = compilation_dir.size ? &compilation_dir : &paths[0];
            PV_MEANS(ps, "the compilation directory");
        } else {
            PV_MEANS(ps, "file %zu", i);
        }
    }
    *table = (pv_file_table){paths, (uint32_t)count};
    return pv_expect_end(&names);
}
