/* The order in which names, functions and the items of a body are written. It is LLVM's. */
#include "core/parallel.h"
#include "core/sort.h"
#include "core/str.h"
#include "formats/sample/write_plan.h"

static pv_string text_of(const void *names, uint32_t id) { return pv_name_at(names, id)->text; }

static bool is_written_as_guid(const pv_sample_plan *plan, uint32_t id) {
    return plan->hashed || !text_of(&plan->view.names, id).data;
}

static bool texts_rise(const pv_names *names, const pv_keyed *order, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (pv_str_compare(text_of(names, order[i - 1].index), text_of(names, order[i].index)) >= 0) return false;
    return true;
}

/* The names in use: first the GUIDs by value, then the texts byte by byte. */
static bool order_names(pv_sample_plan *plan, const uint8_t *roles, pv_keyed *order) {
    const pv_names *names = &plan->view.names;
    size_t count = 0;
    for (uint32_t id = 0; id < names->all.count; id++)
        if (roles[id] && is_written_as_guid(plan, id)) order[count++] = (pv_keyed){pv_name_at(names, id)->hash, id};
    size_t guids = count;
    for (uint32_t id = 0; id < names->all.count; id++)
        if (roles[id] && !is_written_as_guid(plan, id)) order[count++] = (pv_keyed){.index = id};

    if (!pv_sort_keyed(plan->ctx, order, guids)) return false;
    /* Names that came from one name table are in order already. */
    if (!texts_rise(names, order + guids, count - guids) &&
        !pv_sort_by_text(plan->ctx, order + guids, count - guids, text_of, names))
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

/* A function's key as a series of numbers: for each frame the rank of its name, then its location. It ends in a 0,
 * so a context comes just before those that extend it, which a compiler relies on to load a function's callees. */
static uint64_t key_part(const pv_sample_plan *plan, const pv_sample_function *function, size_t nth) {
    if (nth / 2 > function->caller_count) return 0;
    pv_frame frame =
        nth / 2 < function->caller_count ? function->callers[nth / 2] : (pv_frame){.name = function->body.name};
    return nth % 2 ? frame.location : (uint64_t)plan->ranks[frame.name] + 1;
}

/* Functions whose keys agree before their `nth` part. */
typedef struct key_group {
    size_t start, count, nth;
} key_group;

static bool order_by_key(const pv_sample_plan *plan, pv_keyed *order, size_t count) {
    const pv_sample_function *functions = plan->view.functions.items;
    PV_VEC(key_group) waiting = {0};
    bool ok = PV_PUSH(plan->ctx, &waiting, (key_group){0, count, 0});
    while (ok && waiting.count) {
        key_group group = waiting.items[--waiting.count];
        pv_keyed *part = order + group.start;
        for (size_t i = 0; i < group.count; i++) part[i].key = key_part(plan, &functions[part[i].index], group.nth);
        ok = pv_sort_keyed(plan->ctx, part, group.count);
        for (size_t first = 0, end = 0; ok && first < group.count; first = end) {
            while (end < group.count && part[end].key == part[first].key) end++;
            /* No two keys are equal, so a later part tells these apart. */
            if (end - first > 1)
                ok = PV_PUSH(plan->ctx, &waiting, (key_group){group.start + first, end - first, group.nth + 1});
        }
    }
    PV_VEC_FREE(plan->ctx, &waiting);
    return ok;
}

/* By falling total, and equal totals by key. */
static bool order_functions(pv_sample_plan *plan, pv_keyed *order) {
    size_t count = plan->view.functions.count;
    plan->by_key = (const pv_sample_function **)pv_arena_alloc(&plan->arena, count, sizeof *plan->by_key);
    plan->functions = plan->by_key ? pv_arena_alloc(&plan->arena, count, sizeof *plan->functions) : NULL;
    for (uint32_t i = 0; i < count; i++) order[i].index = i;
    if (!plan->functions || !order_by_key(plan, order, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        plan->by_key[i] = &plan->view.functions.items[order[i].index];
        order[i] = (pv_keyed){UINT64_MAX - plan->by_key[i]->body.total, i};
    }
    if (!pv_sort_keyed(plan->ctx, order, count)) return false;
    for (size_t i = 0; i < count; i++)
        plan->functions[i] = (pv_planned_function){plan->by_key[order[i].index], order[i].index};
    plan->function_count = count;
    return true;
}

bool pv_plan_order(pv_sample_plan *plan, const uint8_t *roles) {
    pv_arena scratch = pv_arena_new(plan->ctx);
    pv_keyed *order =
        pv_arena_alloc(&scratch, pv_max(plan->view.names.all.count, plan->view.functions.count), sizeof *order);
    bool ok = order && order_names(plan, roles, order) && order_functions(plan, order);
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

const pv_sample_function *pv_planned_by_key(const pv_sample_plan *plan, size_t key_rank) {
    const size_t step = 12;
    if (plan->function_count - key_rank > step)
        pv_prefetch_bytes(plan->by_key[key_rank + step], sizeof(pv_sample_function));
    return plan->by_key[key_rank];
}

typedef struct planned_output {
    const pv_sample_plan *plan;
    pv_put_planned_fn put;
    void *user;
} planned_output;

/* Each slice has a stack of lineups to itself. Another thread may not allocate, so there the stack has a fixed size;
 * a slice that needs more fails, and the calling thread does it again. */
static void put_slice(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    enum { FIXED_STACK = 1024 };
    (void)lane;
    const planned_output *output = user;
    pv_sample_plan plan = *output->plan;
    pv_sorted_item fixed[FIXED_STACK];
    bool may_allocate = out->ctx != NULL;
    plan.sorted.items = may_allocate ? NULL : fixed;
    plan.sorted.capacity = may_allocate ? 0 : FIXED_STACK;
    plan.sorted.count = 0;
    output->put(output->user, &plan, out, from, to);
    if (may_allocate) PV_VEC_FREE(plan.ctx, &plan.sorted);
}

void pv_put_planned(const pv_sample_plan *plan, pv_out *out, pv_put_planned_fn put, void *user) {
    planned_output output = {plan, put, user};
    pv_put_in_slices(out, plan->function_count, put_slice, &output);
}

static int compare_items(const void *left, const void *right) {
    const pv_sorted_item *a = left;
    const pv_sorted_item *b = right;
    return a->major != b->major ? pv_order(a->major, b->major) : pv_order(a->rank, b->rank);
}

/* Returns room for the lineup's items. NULL if it has at most one, and so needs no sorting, or after a failure. */
static pv_sorted_item *begin_lineup(pv_sample_plan *plan, pv_out *out, size_t count, pv_lineup *lineup) {
    *lineup = (pv_lineup){plan->sorted.count, out->failed ? 0 : count};
    if (lineup->count <= 1) return NULL;
    bool fits = count <= plan->sorted.capacity - plan->sorted.count;
    bool may_allocate = out->ctx != NULL;
    if (!fits && !(may_allocate && PV_RESERVE(plan->ctx, &plan->sorted, count))) {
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
