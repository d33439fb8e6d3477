/* The order in which names, functions and the items of a body are written. It is LLVM's. */
#include "core/sort.h"
#include "core/str.h"
#include "formats/sample/write_plan.h"

static pv_string text_of(const void *names, uint32_t id) { return pv_name_at(names, id)->text; }

/* Those that are written as GUIDs come first. */
static bool order_names(pv_sample_plan *plan, const uint8_t *roles, pv_keyed *order) {
    const pv_names *names = &plan->view.names;
    size_t count = 0;
    for (uint32_t id = 0; id < names->all.count; id++)
        if (roles[id] && (plan->hashed || !text_of(names, id).data))
            order[count++] = (pv_keyed){pv_name_at(names, id)->hash, id};
    size_t guids = count;
    bool rising = true; /* as after reading a name table */
    for (uint32_t id = 0; id < names->all.count && !plan->hashed; id++) {
        if (!roles[id] || !text_of(names, id).data) continue;
        rising = rising &&
                 (count == guids || pv_str_compare(text_of(names, order[count - 1].index), text_of(names, id)) < 0);
        order[count++] = (pv_keyed){.index = id};
    }
    if (!pv_sort_keyed(plan->ctx, order, guids) ||
        !(rising || pv_sort_by_text(plan->ctx, order + guids, count - guids, text_of, names)))
        return false;

    plan->names = pv_arena_alloc(&plan->arena, count, sizeof *plan->names);
    plan->ranks = plan->names ? pv_arena_zeroed(&plan->arena, names->all.count, sizeof *plan->ranks) : NULL;
    if (!plan->ranks) return false;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t id = order[rank].index;
        plan->names[rank] = (pv_planned_name){names->all.items[id], id, roles[id]};
        plan->ranks[id] = rank;
    }
    plan->name_count = count;
    return true;
}

static pv_frame frame_at(const pv_sample_function *function, size_t index) {
    return index < function->caller_count ? function->callers[index] : (pv_frame){.name = function->body.name};
}

/* A context comes just before those that extend it, which a compiler relies on to load a function's callees. */
static int compare_keys(const void *left, const void *right) {
    const uint32_t *ranks = ((const pv_planned_function *)left)->ranks;
    const pv_sample_function *a = ((const pv_planned_function *)left)->function;
    const pv_sample_function *b = ((const pv_planned_function *)right)->function;
    for (size_t i = 0; i <= pv_min(a->caller_count, b->caller_count); i++) {
        pv_frame x = frame_at(a, i);
        pv_frame y = frame_at(b, i);
        if (x.name != y.name) return pv_order(ranks[x.name], ranks[y.name]);
        if (x.location != y.location) return pv_order(x.location, y.location);
    }
    return pv_order(a->caller_count, b->caller_count);
}

/* Sorts by the first frame's name, which settles all but contexts. */
static bool order_by_key(pv_sample_plan *plan, pv_keyed *order, pv_planned_function *by_key) {
    const pv_sample_function *functions = plan->view.functions.items;
    size_t count = plan->view.functions.count;
    for (uint32_t i = 0; i < count; i++) order[i] = (pv_keyed){plan->ranks[frame_at(&functions[i], 0).name], i};
    if (!pv_sort_keyed(plan->ctx, order, count)) return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && order[end].key == order[first].key; end++)
            by_key[end] = (pv_planned_function){&functions[order[end].index], plan->ranks, 0};
        pv_sort(by_key + first, end - first, sizeof *by_key, compare_keys);
    }
    return true;
}

static bool order_functions(pv_sample_plan *plan, pv_keyed *order, pv_arena *scratch) {
    size_t count = plan->view.functions.count;
    pv_planned_function *by_key = pv_arena_alloc(scratch, count, sizeof *by_key);
    plan->functions = by_key ? pv_arena_alloc(&plan->arena, count, sizeof *plan->functions) : NULL;
    if (!plan->functions || !order_by_key(plan, order, by_key)) return false;
    for (uint32_t i = 0; i < count; i++) {
        by_key[i].key_rank = i;
        order[i] = (pv_keyed){UINT64_MAX - by_key[i].function->body.total, i};
    }
    if (!pv_sort_keyed(plan->ctx, order, count)) return false;
    for (size_t i = 0; i < count; i++) plan->functions[i] = by_key[order[i].index];
    plan->function_count = count;
    return true;
}

bool pv_plan_order(pv_sample_plan *plan, const uint8_t *roles) {
    pv_arena scratch = pv_arena_new(plan->ctx);
    pv_keyed *order =
        pv_arena_alloc(&scratch, pv_max(plan->view.names.all.count, plan->view.functions.count), sizeof *order);
    bool ok = order && order_names(plan, roles, order) && order_functions(plan, order, &scratch);
    pv_arena_free(&scratch);
    return ok;
}

const pv_sample_function *pv_planned_at(const pv_sample_plan *plan, size_t nth) {
    const size_t step = 4;
    size_t left = plan->function_count - nth;
    const pv_planned_function *next = plan->functions + nth;
    if (left > 3 * step) pv_prefetch_bytes(next[3 * step].function, sizeof(pv_sample_function));
    if (left > 2 * step) pv_prefetch_body(&next[2 * step].function->body);
    if (left > step) pv_prefetch_callees(&next[step].function->body);
    return next->function;
}

static int compare_items(const void *left, const void *right) {
    const pv_sorted_item *a = left;
    const pv_sorted_item *b = right;
    return a->major != b->major ? pv_order(a->major, b->major) : pv_order(a->rank, b->rank);
}

/* Room for the items of a lineup that needs sorting, or else NULL. */
static pv_sorted_item *begin_lineup(pv_sample_plan *plan, pv_out *out, size_t count, pv_lineup *lineup) {
    *lineup = (pv_lineup){plan->sorted.count, out->failed ? 0 : count};
    if (lineup->count <= 1) return NULL;
    if (!PV_RESERVE(plan->ctx, &plan->sorted, count)) {
        out->failed = true;
        lineup->count = 0;
        return NULL;
    }
    plan->sorted.count += count;
    return plan->sorted.items + lineup->first;
}

static void sort_items(pv_sorted_item *items, size_t count) {
    size_t rising = 1;
    while (rising < count && compare_items(&items[rising - 1], &items[rising]) < 0) rising++;
    if (rising < count) pv_sort(items, count, sizeof *items, compare_items);
}

pv_lineup pv_line_up_callees(pv_sample_plan *plan, pv_out *out, const pv_body *body) {
    pv_lineup lineup;
    pv_sorted_item *items = begin_lineup(plan, out, body->callee_count, &lineup);
    if (!items) return lineup;
    for (uint32_t i = 0; i < lineup.count; i++)
        items[i] = (pv_sorted_item){body->callees[i].location, plan->ranks[body->callees[i].name], i};
    sort_items(items, lineup.count);
    return lineup;
}

pv_lineup pv_line_up_entries(pv_sample_plan *plan, pv_out *out, const pv_entry *entries, size_t count) {
    pv_lineup lineup;
    pv_sorted_item *items = begin_lineup(plan, out, count, &lineup);
    if (!items) return lineup;
    for (uint32_t i = 0; i < lineup.count; i++) {
        uint64_t major = entries[i].kind == PV_ENTRY_TARGET ? UINT64_MAX - entries[i].count : 0;
        items[i] = (pv_sorted_item){major, plan->ranks[entries[i].name], i};
    }
    sort_items(items, lineup.count);
    return lineup;
}
