#include "analysis/coverage/source_files.h"

#include "core/str.h"

void pv_file_index_free(pv_file_index *index) {
    pv_map_free(index->coverage->ctx, &index->by_path);
    PV_VEC_FREE(index->coverage->ctx, &index->changed_path);
}

bool pv_path_is_under(pv_string path, pv_string folder, pv_string *rest) {
    if (folder.size == 0 || !pv_str_starts(path, folder)) return false;
    *rest = pv_str_drop(path, folder.size);
    if (rest->size == 0 || pv_is_path_separator(pv_str_last(folder))) return true;
    if (!pv_is_path_separator(pv_str_at(*rest, 0))) return false;
    *rest = pv_str_drop(*rest, 1);
    return true;
}

/* Puts `folder` in the place of all that stands before `rest`. An empty folder leaves a relative path. */
static bool move_path(pv_file_index *index, pv_string folder, pv_string rest, pv_string *path) {
    if (folder.size == 0 || rest.size == 0) {
        *path = folder.size ? folder : rest;
        return true;
    }
    if (!PV_RESERVE(index->coverage->ctx, &index->changed_path, (uint64_t)folder.size + 1 + rest.size)) return false;
    char *text = memcpy(index->changed_path.items, folder.data, folder.size);
    size_t size = folder.size;
    if (!pv_is_path_separator(pv_str_last(folder))) text[size++] = (char)pv_str_at(*path, path->size - rest.size - 1);
    memcpy(text + size, rest.data, rest.size);
    *path = (pv_string){text, size + rest.size};
    return true;
}

static bool change_path(pv_file_index *index, pv_string *path) {
    pv_string rest;
    for (size_t i = 0; i < index->change_count; i++)
        if (pv_path_is_under(*path, index->changes[i].from, &rest))
            return move_path(index, index->changes[i].to, rest, path);
    return true;
}

pv_source_file *pv_source_file_for(pv_file_index *index, pv_string recorded_path) {
    pv_coverage *coverage = index->coverage;
    pv_string path = recorded_path;
    if (!change_path(index, &path)) return NULL;
    uint64_t hash = pv_hash(coverage->ctx, pv_name_hash(path));
    pv_probe probe = pv_map_probe(&index->by_path, hash);
    for (uint32_t id; pv_map_next(&index->by_path, &probe, &id);)
        if (pv_str_equal(coverage->files.items[id]->path, path)) return coverage->files.items[id];

    pv_source_file *file = pv_arena_zeroed(&coverage->arena, 1, sizeof *file);
    if (!file) return NULL;
    file->recorded_path = recorded_path;
    file->path = (pv_string){pv_arena_copy(&coverage->arena, path.data, path.size, 1), path.size};
    bool ok = file->path.data && pv_map_add(coverage->ctx, &index->by_path, hash, coverage->files.count) &&
              PV_PUSH(coverage->ctx, &coverage->files, file);
    return ok ? file : NULL;
}

static int compare_paths(const void *a, const void *b) {
    return pv_str_compare((*(const pv_source_file *const *)a)->path, (*(const pv_source_file *const *)b)->path);
}

void pv_sort_source_files(pv_coverage *coverage) {
    pv_source_file **files = coverage->files.items;
    size_t kept = 0;
    for (size_t i = 0; i < coverage->files.count; i++)
        if (files[i]->file_ids.count) files[kept++] = files[i];
    coverage->files.count = kept;
    pv_sort((void *)files, kept, sizeof *files, compare_paths);
    for (size_t i = 0; i < kept; i++) files[i]->index = i;
}
