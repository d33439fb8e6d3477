#include "print/show/sample_walk.h"

#include "util/sort.h"

pv_string spell_sampled_name(const sample_walk *walk, uint64_t name_hash, decimal *room) {
    pv_string name = pv_profile_name(walk->profile, name_hash);
    return name.data ? name : spell_decimal(name_hash, room);
}

/* GUIDs come before names. */
static int compare_names(const sample_walk *walk, uint64_t left, uint64_t right) {
    if (left == right) return 0;
    decimal rooms[2];
    pv_string a = spell_sampled_name(walk, left, &rooms[0]);
    pv_string b = spell_sampled_name(walk, right, &rooms[1]);
    bool a_named = walk->guids_are_text || pv_profile_name(walk->profile, left).data;
    bool b_named = walk->guids_are_text || pv_profile_name(walk->profile, right).data;
    if (!a_named || !b_named) return a_named != b_named ? ORDER(a_named, b_named) : ORDER(left, right);
    return compare_bytes(a, b);
}

/* False past the last frame, which is the function itself. */
static bool frame_at(const pv_profile *profile, size_t function, size_t index, pv_sample_frame *frame) {
    if (pv_sample_caller_at(profile, function, index, frame)) return true;
    pv_sample_body body;
    pv_sample_function_at(profile, function, &body);
    *frame = (pv_sample_frame){.name_hash = body.name_hash};
    return index == body.caller_count;
}

typedef struct contender {
    ranked_function function;
    pv_sample_frame frame; /* at the depth in hand */
    bool goes_on;
} contender;

static int compare_contenders(const void *left, const void *right, void *walk) {
    const contender *a = left;
    const contender *b = right;
    int order = ORDER(b->function.total, a->function.total);
    if (order == 0) order = ORDER(a->goes_on, b->goes_on);
    if (order != 0 || !a->goes_on) return order;
    order = compare_names(walk, a->frame.name_hash, b->frame.name_hash);
    return order ? order : compare_locations(a->frame.location, b->frame.location);
}

static size_t count_tied(const sample_walk *walk, const contender *items, size_t count) {
    size_t tied = 1;
    while (tied < count && compare_contenders(items, &items[tied], (void *)walk) == 0) tied++;
    return tied;
}

/* One frame at a time, so that no comparison goes through the callers that contexts share. The reader's limit on
 * depth bounds the recursion. */
static void sort_from(const sample_walk *walk, contender *items, size_t count, size_t depth) {
    if (count < 2) return;
    for (contender *item = items; item < items + count; item++)
        item->goes_on = frame_at(walk->profile, item->function.index, depth, &item->frame);
    if (count_tied(walk, items, count) < count)
        sort_with(items, count, sizeof *items, compare_contenders, (void *)walk);
    for (size_t first = 0, tied; first < count; first += tied) {
        tied = count_tied(walk, items + first, count - first);
        if (items[first].goes_on) sort_from(walk, items + first, tied, depth + 1);
    }
}

ranked_function *rank_functions(const sample_walk *walk) {
    size_t count = pv_profile_function_count(walk->profile);
    contender *items = allocated(calloc(count + 1, sizeof *items));
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(walk->profile, i, &body); i++)
        items[i].function = (ranked_function){body.total, i};
    sort_from(walk, items, count, 0);
    ranked_function *ranked = allocated(calloc(count + 1, sizeof *ranked));
    for (size_t i = 0; i < count; i++) ranked[i] = items[i].function;
    free(items);
    return ranked;
}

static int compare_entries(const void *left, const void *right, void *walk) {
    const pv_sample_entry *a = left;
    const pv_sample_entry *b = right;
    int order = compare_locations(a->location, b->location);
    if (order == 0) order = ORDER(a->kind, b->kind);
    if (order == 0 && a->kind == PV_ENTRY_TARGET) order = ORDER(b->count, a->count);
    return order ? order : compare_names(walk, a->name_hash, b->name_hash);
}

static int compare_callees(const void *left, const void *right, void *walk) {
    const pv_sample_body *a = left;
    const pv_sample_body *b = right;
    int order = compare_locations(a->location, b->location);
    return order ? order : compare_names(walk, a->name_hash, b->name_hash);
}

body_parts parts_of(const sample_walk *walk, const pv_sample_body *body) {
    body_parts parts = {.entries = allocated(calloc(body->entry_count + 1, sizeof *parts.entries)),
                        .callees = allocated(calloc(body->callee_count + 1, sizeof *parts.callees)),
                        .entry_count = body->entry_count,
                        .callee_count = body->callee_count};
    for (size_t i = 0; pv_sample_entry_at(walk->profile, body, i, &parts.entries[i]); i++)
        parts.line_count += parts.entries[i].kind == PV_ENTRY_LINE;
    for (size_t i = 0; i < parts.callee_count; i++) pv_sample_callee_at(walk->profile, body, i, &parts.callees[i]);
    if (parts.line_count < parts.entry_count)
        sort_with(parts.entries, parts.entry_count, sizeof *parts.entries, compare_entries, (void *)walk);
    sort_with(parts.callees, parts.callee_count, sizeof *parts.callees, compare_callees, (void *)walk);
    return parts;
}

void free_parts(body_parts *parts) {
    free(parts->entries);
    free(parts->callees);
}

size_t end_of_run(const body_parts *parts, size_t first, pv_entry_kind kind, pv_sample_location location) {
    while (first < parts->entry_count && parts->entries[first].kind == kind &&
           compare_locations(parts->entries[first].location, location) == 0)
        first++;
    return first;
}
