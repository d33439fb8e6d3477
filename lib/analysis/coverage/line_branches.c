/* A branch's place is where it starts in the file, or else the chain of macro uses that leads to it. Places therefore
 * form a tree, and the list has them in the order of a walk that visits each place before those within it. */
#include "analysis/coverage/line_branches.h"

#include "core/map.h"
#include "core/sort.h"

enum { WHOLE_FILE = 0, TYPICAL_PLACES = 256 };

typedef struct place {
    uint64_t start;
    uint32_t parent; /* always an earlier place */
    uint32_t line;   /* of the outermost place in its chain */
    size_t last_branch;
    size_t own, in_all; /* how many branches it has, without and with the places within it */
    size_t handed_out;  /* the positions that the places within it have been given so far */
    size_t position;    /* of its next branch in the list */
} place;

typedef struct placed_branch {
    uint32_t place;
    uint64_t true_count, false_count;
} placed_branch;

typedef struct place_tree {
    pv_context *ctx;
    bool separate;
    PV_VEC(place) places;
    pv_map by_parent_and_start;
    PV_VEC(placed_branch) branches;
    PV_VEC(uint32_t) place_of_file_id; /* for the function in hand */
} place_tree;

static bool find_place(place_tree *tree, uint32_t parent, uint64_t start, uint32_t *id) {
    uint64_t hash = pv_hash_more(pv_hash(tree->ctx, parent), start);
    pv_probe probe = pv_map_probe(&tree->by_parent_and_start, hash);
    while (pv_map_next(&tree->by_parent_and_start, &probe, id))
        if (tree->places.items[*id].start == start && tree->places.items[*id].parent == parent) return true;
    uint32_t line = parent == WHOLE_FILE ? pv_line_at(start) : tree->places.items[parent].line;
    *id = (uint32_t)tree->places.count;
    return pv_map_add(tree->ctx, &tree->by_parent_and_start, hash, tree->places.count) &&
           PV_PUSH(tree->ctx, &tree->places, (place){.start = start, .parent = parent, .line = line});
}

static bool add_branch(place_tree *tree, uint32_t id, const pv_covered_function *function, const pv_region *region) {
    place *at = &tree->places.items[id];
    if (at->own == 0 || tree->separate) {
        at->own++;
        at->last_branch = tree->branches.count;
        if (!PV_PUSH(tree->ctx, &tree->branches, (placed_branch){.place = id})) return false;
    }
    placed_branch *branch = &tree->branches.items[at->last_branch];
    branch->true_count += pv_count_of(function, region->counter);
    branch->false_count += pv_count_of(function, region->false_counter);
    return true;
}

static bool add_own_branches(place_tree *tree, const pv_covered_function *function, uint32_t file_id) {
    pv_regions regions = pv_regions_in(&function->shape->mapping, file_id);
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        uint32_t id;
        if (!pv_is_unfolded_branch(region)) continue;
        if (!find_place(tree, WHOLE_FILE, pv_start_of(region), &id) || !add_branch(tree, id, function, region))
            return false;
    }
    return true;
}

static bool find_places_of_expansions(place_tree *tree, const pv_shape *shape) {
    const pv_mapping *mapping = &shape->mapping;
    if (!PV_RESERVE(tree->ctx, &tree->place_of_file_id, mapping->file_count)) return false;
    uint32_t *places = tree->place_of_file_id.items;
    places[mapping->main_file_id] = WHOLE_FILE;
    for (uint32_t i = shape->nested_count; i-- > 0;) {
        uint32_t file_id = shape->nested_ids[i];
        const pv_region *use = &mapping->regions[mapping->files[file_id].expanded_by];
        if (!find_place(tree, places[use->file_id], pv_start_of(use), &places[file_id])) return false;
    }
    return true;
}

static bool add_expanded_branches(place_tree *tree, const pv_covered_function *function) {
    const pv_shape *shape = function->shape;
    if (!find_places_of_expansions(tree, shape)) return false;
    for (uint32_t i = 0; i < shape->nested_count; i++) {
        uint32_t file_id = shape->nested_ids[i];
        pv_regions regions = pv_regions_in(&shape->mapping, file_id);
        for (const pv_region *region = regions.first; region < regions.end; region++)
            if (pv_is_unfolded_branch(region) &&
                !add_branch(tree, tree->place_of_file_id.items[file_id], function, region))
                return false;
    }
    return true;
}

static bool add_branches(place_tree *tree, const pv_coverage *coverage, const pv_source_file *file) {
    for (size_t i = 0; i < file->file_ids.count; i++) {
        pv_function_part part = file->file_ids.items[i];
        pv_prefetch_functions_of(coverage, file, i);
        if (!add_own_branches(tree, &coverage->functions.items[part.function], part.index)) return false;
    }
    for (size_t i = 0; i < file->file_ids.count; i++) {
        const pv_covered_function *function = pv_defined_function(coverage, file->file_ids.items[i]);
        pv_prefetch_functions_of(coverage, file, i);
        if (function && function->shape->nested_count && !add_expanded_branches(tree, function)) return false;
    }
    return true;
}

/* Needs no recursion, since macros can nest to any depth: a place comes after its parent's own branches, and after all
 * that lies within the places that start before it in that parent. */
static void assign_positions(place *places, const pv_keyed *by_start, size_t count) {
    for (size_t id = count; id-- > 1;) {
        places[id].in_all += places[id].own;
        places[places[id].parent].in_all += places[id].in_all;
    }
    for (size_t i = 0; i < count; i++) {
        if (by_start[i].index == WHOLE_FILE) continue;
        place *child = &places[by_start[i].index];
        place *parent = &places[child->parent];
        child->position = parent->own + parent->handed_out;
        parent->handed_out += child->in_all;
    }
    for (size_t id = 1; id < count; id++) places[id].position += places[places[id].parent].position;
}

static bool list_in_order(place_tree *tree, pv_line_branches *list) {
    place *places = tree->places.items;
    size_t count = tree->places.count;
    pv_keyed *by_start = pv_resize(tree->ctx, NULL, 0, count * sizeof *by_start);
    if (!by_start) return false;
    for (uint32_t id = 0; id < count; id++) by_start[id] = (pv_keyed){places[id].start, id};
    bool ok = pv_sort_keyed(tree->ctx, by_start, count) && PV_RESERVE(tree->ctx, list, tree->branches.count);
    if (ok) assign_positions(places, by_start, count);
    pv_release(tree->ctx, by_start, count * sizeof *by_start);
    for (; ok && list->count < tree->branches.count; list->count++) {
        const placed_branch *branch = &tree->branches.items[list->count];
        place *at = &places[branch->place];
        list->items[at->position++] = (pv_line_branch){at->line, branch->true_count, branch->false_count};
    }
    return ok;
}

bool pv_list_line_branches(pv_context *ctx, const pv_coverage *coverage, const pv_source_file *file, bool separate,
                           pv_line_branches *list) {
    place_tree tree = {.ctx = ctx, .separate = separate};
    bool ok = pv_map_reserve(ctx, &tree.by_parent_and_start, TYPICAL_PLACES) &&
              PV_PUSH(ctx, &tree.places, (place){0}) && add_branches(&tree, coverage, file) &&
              list_in_order(&tree, list);
    PV_VEC_FREE(ctx, &tree.places);
    pv_map_free(ctx, &tree.by_parent_and_start);
    PV_VEC_FREE(ctx, &tree.branches);
    PV_VEC_FREE(ctx, &tree.place_of_file_id);
    return ok;
}
