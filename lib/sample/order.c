/* The order in which names, functions and the items of a body are written. It is LLVM's. */
#include "core/str.h"
#include "sample/plan.h"

static int compare_guids(const void *a, const void *b) {
    return pv_order(((const pv_planned_name *)a)->name.hash, ((const pv_planned_name *)b)->name.hash);
}

static int compare_names(const void *left, const void *right) {
    pv_string a = ((const pv_planned_name *)left)->name.text;
    pv_string b = ((const pv_planned_name *)right)->name.text;
    if (a.data && b.data) return pv_str_compare(a, b);
    return a.data || b.data ? pv_order(a.data != NULL, b.data != NULL) : compare_guids(left, right);
}

static bool order_names(pv_sample_plan *plan, const uint8_t *roles) {
    const pv_names *names = &plan->view.names;
    plan->names = pv_arena_alloc(&plan->arena, names->all.count, sizeof *plan->names);
    plan->ranks = plan->names ? pv_arena_zeroed(&plan->arena, names->all.count, sizeof *plan->ranks) : NULL;
    if (!plan->ranks) return false;
    for (uint32_t id = 0; id < names->all.count; id++)
        if (roles[id]) plan->names[plan->name_count++] = (pv_planned_name){names->all.items[id], id, roles[id]};
    pv_sort(plan->names, plan->name_count, sizeof *plan->names, plan->hashed ? compare_guids : compare_names);
    for (uint32_t rank = 0; rank < plan->name_count; rank++) plan->ranks[plan->names[rank].id] = rank;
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

static int compare_totals(const void *left, const void *right) {
    const pv_planned_function *a = left;
    const pv_planned_function *b = right;
    int order = pv_order(b->function->body.total, a->function->body.total);
    return order ? order : pv_order(a->key_rank, b->key_rank);
}

static bool order_functions(pv_sample_plan *plan) {
    size_t count = plan->view.functions.count;
    pv_planned_function *functions = pv_arena_alloc(&plan->arena, count, sizeof *functions);
    if (!functions) return false;
    for (size_t i = 0; i < count; i++)
        functions[i] = (pv_planned_function){.function = &plan->view.functions.items[i], .ranks = plan->ranks};
    pv_sort(functions, count, sizeof *functions, compare_keys);
    for (uint32_t i = 0; i < count; i++) functions[i].key_rank = i;
    pv_sort(functions, count, sizeof *functions, compare_totals);
    plan->functions = functions;
    plan->function_count = count;
    return true;
}

bool pv_plan_order(pv_sample_plan *plan, const uint8_t *roles) {
    return order_names(plan, roles) && order_functions(plan);
}

static int compare_items(const void *left, const void *right) {
    const pv_sorted_item *a = left;
    const pv_sorted_item *b = right;
    return a->major != b->major ? pv_order(a->major, b->major) : pv_order(a->rank, b->rank);
}

/* Room for the items of a run that needs sorting, or else NULL. */
static pv_sorted_item *begin_run(pv_sample_plan *plan, pv_out *out, size_t count, pv_run *run) {
    *run = (pv_run){plan->sorted.count, out->failed ? 0 : count};
    if (run->count <= 1) return NULL;
    if (!PV_RESERVE(plan->ctx, &plan->sorted, count)) {
        out->failed = true;
        run->count = 0;
        return NULL;
    }
    plan->sorted.count += count;
    return plan->sorted.items + run->first;
}

static void sort_items(pv_sorted_item *items, size_t count) {
    size_t rising = 1;
    while (rising < count && compare_items(&items[rising - 1], &items[rising]) < 0) rising++;
    if (rising < count) pv_sort(items, count, sizeof *items, compare_items);
}

pv_run pv_run_of_callees(pv_sample_plan *plan, pv_out *out, const pv_body *body) {
    pv_run run;
    pv_sorted_item *items = begin_run(plan, out, body->callee_count, &run);
    if (!items) return run;
    for (uint32_t i = 0; i < run.count; i++)
        items[i] = (pv_sorted_item){body->callees[i].location, plan->ranks[body->callees[i].name], i};
    sort_items(items, run.count);
    return run;
}

pv_run pv_run_of_entries(pv_sample_plan *plan, pv_out *out, const pv_entry *entries, size_t count) {
    pv_run run;
    pv_sorted_item *items = begin_run(plan, out, count, &run);
    if (!items) return run;
    for (uint32_t i = 0; i < run.count; i++) {
        uint64_t major = entries[i].kind == PV_ENTRY_TARGET ? UINT64_MAX - entries[i].count : 0;
        items[i] = (pv_sorted_item){major, plan->ranks[entries[i].name], i};
    }
    sort_items(items, run.count);
    return run;
}
