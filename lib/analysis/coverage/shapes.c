#include "analysis/coverage/shapes.h"

#include "core/str.h"
#include "formats/mapping/layout.h"

static pv_coverage *coverage_of(const pv_shape_catalog *catalog) { return catalog->files.coverage; }

void pv_shape_catalog_free(pv_shape_catalog *catalog) {
    pv_context *ctx = coverage_of(catalog)->ctx;
    pv_file_index_free(&catalog->files);
    PV_VEC_FREE(ctx, &catalog->tables);
    PV_VEC_FREE(ctx, &catalog->shapes);
    pv_map_free(ctx, &catalog->tables_by_hash);
    pv_map_free(ctx, &catalog->shapes_by_content);
    pv_arena_free(&catalog->record_bytes);
    PV_VEC_FREE(ctx, &catalog->files_in_hand);
    pv_mapping_scratch_free(ctx, &catalog->scratch);
}

/* ---- File tables ---- */

pv_known_table *pv_table_for(pv_shape_catalog *catalog, const pv_stored_table *stored_table) {
    pv_coverage *coverage = coverage_of(catalog);
    pv_string bytes = stored_table->bytes;
    uint64_t hash = pv_hash(coverage->ctx, stored_table->hash);
    pv_probe probe = pv_map_probe(&catalog->tables_by_hash, hash);
    for (uint32_t id; pv_map_next(&catalog->tables_by_hash, &probe, &id);) {
        pv_known_table *known = catalog->tables.items[id];
        if (known->version == stored_table->version && pv_str_equal(known->bytes, bytes)) return known;
    }
    pv_known_table *table = pv_arena_alloc(&coverage->arena, 1, sizeof *table);
    if (!table) return NULL;
    *table = (pv_known_table){.bytes = {pv_arena_copy(&coverage->arena, bytes.data, bytes.size, 1), bytes.size},
                              .version = stored_table->version};
    bool ok = table->bytes.data && pv_map_add(coverage->ctx, &catalog->tables_by_hash, hash, catalog->tables.count) &&
              PV_PUSH(coverage->ctx, &catalog->tables, table);
    return ok ? table : NULL;
}

static bool decode_table(pv_shape_catalog *catalog, pv_parse *ps, pv_known_table *table,
                         const pv_stored_table *stored) {
    pv_arena *arena = &coverage_of(catalog)->arena;
    if (table->damaged) {
        pv_cur start = pv_reopen(ps, stored->bytes, stored->offset, stored->stream_at, NULL);
        return pv_fail(ps, PV_R_BAD_MAPPING, pv_here(&start), "this function also needs the damaged file table");
    }
    table->damaged = !pv_decode_file_table(ps, stored, catalog->compilation_dir, arena, &table->decoded);
    if (!table->damaged)
        table->files = (pv_source_file **)pv_arena_zeroed(arena, table->decoded.count, sizeof *table->files);
    return table->files != NULL;
}

/* ---- Shapes ---- */

/* Moves a mapping's arrays out of the reader's scratch memory. */
static bool keep_mapping(pv_arena *arena, pv_mapping *mapping) {
#define KEEP(array, count) ((count) == 0 || ((array) = pv_arena_copy(arena, array, count, sizeof *(array))))
    if (!KEEP(mapping->files, mapping->file_count) || !KEEP(mapping->regions, mapping->region_count) ||
        !KEEP(mapping->expressions, mapping->expression_count) ||
        !KEEP(mapping->evaluation_order, mapping->evaluated_count) ||
        !KEEP(mapping->decisions, mapping->decision_count))
        return false;
    pv_decision *decisions = (pv_decision *)mapping->decisions;
    for (uint32_t i = 0; i < mapping->decision_count; i++)
        if (!KEEP(decisions[i].conditions, decisions[i].condition_count)) return false;
    return true;
#undef KEEP
}

/* Macros can nest to any depth, so this walk keeps no stack: the region that expands a file ID leads back out of it. */
static bool list_nested_ids(pv_arena *arena, pv_shape *shape) {
    const pv_mapping *mapping = &shape->mapping;
    if (mapping->file_count == 1) return true;
    uint32_t *ids = pv_arena_alloc(arena, mapping->file_count - 1, sizeof *ids);
    if (!ids) return false;
    shape->nested_ids = ids;
    uint32_t file_id = mapping->main_file_id;
    for (pv_regions left = pv_regions_in(mapping, file_id);;) {
        while (left.first < left.end && left.first->kind != PV_REGION_EXPANSION) left.first++;
        if (left.first < left.end) {
            file_id = left.first->expanded_id;
            left = pv_regions_in(mapping, file_id);
            continue;
        }
        if (file_id == mapping->main_file_id) return true;
        ids[shape->nested_count++] = file_id;
        const pv_region *use = &mapping->regions[mapping->files[file_id].expanded_by];
        file_id = use->file_id;
        left = (pv_regions){use + 1, pv_regions_in(mapping, file_id).end};
    }
}

static uint32_t first_that_covers_text(const pv_mapping *mapping, pv_regions regions, uint32_t fallback) {
    for (const pv_region *region = regions.first; region < regions.end; region++)
        if (pv_covers_text(region)) return (uint32_t)(region - mapping->regions);
    return fallback;
}

/* Lets a writer refuse a report of billions of lines before it begins. */
static void note_lines(const pv_shape *shape) {
    pv_regions regions = pv_all_regions(&shape->mapping);
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        if (!pv_covers_text(region)) continue;
        pv_source_file *file = shape->files[region->file_id];
        file->last_line = (uint32_t)pv_max(file->last_line, region->range.end_line);
        if (region->kind == PV_REGION_SKIPPED) continue;
        /* Nothing closes an empty region, so its count can hold up to wherever the next one starts. */
        uint32_t last = pv_start_of(region) == pv_end_of(region) ? UINT32_MAX : region->range.end_line;
        file->lines_spanned += (uint64_t)last - region->range.start_line + 1;
    }
}

/* What makes a shape. The same function has other indexes of paths in each unit, so its bytes alone do not tell. */
typedef struct shape_key {
    pv_source_file *const *files;
    uint32_t file_count, version;
    uint64_t files_hash;
    pv_string body; /* what follows the file IDs */
} shape_key;

static const pv_shape *make_shape(pv_shape_catalog *catalog, pv_parse *ps, const pv_known_table *table,
                                  const pv_stored_record *record, const shape_key *key) {
    pv_arena *arena = &coverage_of(catalog)->arena;
    pv_shape shape = {.files_hash = key->files_hash};
    pv_mapping *mapping = &shape.mapping;
    if (!pv_decode_mapping(ps, record, table->version, table->decoded.count, &catalog->scratch, mapping)) return NULL;
    shape.files =
        (pv_source_file **)pv_arena_copy(arena, (const void *)key->files, key->file_count, sizeof *key->files);
    if (!shape.files || !keep_mapping(arena, mapping) || !list_nested_ids(arena, &shape)) return NULL;
    shape.first_region = first_that_covers_text(mapping, pv_all_regions(mapping), 0);
    shape.start_region =
        first_that_covers_text(mapping, pv_regions_in(mapping, mapping->main_file_id), shape.first_region);
    note_lines(&shape);
    return pv_arena_copy(arena, &shape, 1, sizeof shape);
}

static bool make_key(pv_shape_catalog *catalog, pv_known_table *table, const pv_mapping_head *head, shape_key *key) {
    pv_context *ctx = coverage_of(catalog)->ctx;
    if (!PV_RESERVE(ctx, &catalog->files_in_hand, head->file_count)) return false;
    pv_source_file **files = catalog->files_in_hand.items;
    *key = (shape_key){files, head->file_count, table->version, ctx->hash_seed, head->body};
    for (uint32_t id = 0; id < head->file_count; id++) {
        uint32_t path = head->files[id].path;
        if (!table->files[path]) table->files[path] = pv_source_file_for(&catalog->files, table->decoded.paths[path]);
        files[id] = table->files[path];
        if (!files[id]) return false;
        key->files_hash = pv_hash_more(key->files_hash, (uintptr_t)files[id]);
    }
    return true;
}

/* From both ends at once, since each step waits for the one before it. */
static uint64_t hash_of_key(const shape_key *key) {
    pv_string body = key->body;
    uint64_t front = key->files_hash;
    uint64_t back = pv_hash_more(front, body.size);
    if (body.size < 8) return pv_hash_more(back, pv_uint_in(body, 0, body.size, false));
    for (size_t at = 0; 2 * at < body.size; at += 8) {
        front = pv_hash_more(front, pv_uint_in(body, at, 8, false));
        back = pv_hash_more(back, pv_uint_in(body, body.size - at - 8, 8, false));
    }
    return pv_hash_more(front, back);
}

static pv_known_shape *recall_shape(const pv_shape_catalog *catalog, const shape_key *key, uint64_t hash) {
    pv_probe probe = pv_map_probe(&catalog->shapes_by_content, hash);
    for (uint32_t id; pv_map_next(&catalog->shapes_by_content, &probe, &id);) {
        pv_known_shape *known = &catalog->shapes.items[id];
        if (known->version == key->version &&
            pv_str_equal(pv_str_drop(known->bytes, known->bytes.size - known->body_size), key->body) &&
            pv_lies_in_files(known->shape, key->files, key->file_count))
            return known;
    }
    return NULL;
}

bool pv_find_shape(pv_shape_catalog *catalog, pv_parse *ps, pv_known_table *table, const pv_stored_table *stored_table,
                   const pv_stored_record *record, pv_shaped_record *found) {
    pv_mapping_head head;
    shape_key key;
    if ((!table->files && !decode_table(catalog, ps, table, stored_table)) ||
        !pv_decode_mapping_head(ps, record, table->decoded.count, &catalog->scratch, &head) ||
        !make_key(catalog, table, &head, &key))
        return false;
    found->own_path = &table->decoded.paths[head.files[0].path];
    uint64_t hash = hash_of_key(&key);
    pv_known_shape *known = recall_shape(catalog, &key, hash);
    if (!known) {
        pv_known_shape made = {.shape = make_shape(catalog, ps, table, record, &key),
                               .body_size = (uint32_t)key.body.size,
                               .version = key.version};
        if (!made.shape || !pv_map_add(ps->ctx, &catalog->shapes_by_content, hash, catalog->shapes.count) ||
            !PV_PUSH(ps->ctx, &catalog->shapes, made))
            return false;
        known = &catalog->shapes.items[catalog->shapes.count - 1];
    }
    if (!pv_str_equal(known->bytes, record->bytes))
        known->bytes = (pv_string){pv_arena_copy(&catalog->record_bytes, record->bytes.data, record->bytes.size, 1),
                                   record->bytes.size};
    found->shape = known->shape;
    found->bytes = known->bytes.data;
    return found->bytes != NULL;
}
