/* A unit's list of source files, and the joining of relative paths to its compilation directory. */
#include "core/str.h"
#include "core/zlib_stream.h"
#include "formats/mapping/layout.h"
#include "model/source_path.h"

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
    if (directory && !pv_is_absolute_path(name))
        return pv_spend(names->ps, directory->size, place) && pv_join_path(*directory, name, arena, path);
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
