#include "analysis/memprof_compare.h"

#include "analysis/compare.h"
#include "core/saturate.h"
#include "model/memprof_summary.h"

/* A context, a call site or a data access, with what each side says of it. */
typedef struct item {
    bool on[PV_SIDES], warm[PV_SIDES];
    uint64_t count[PV_SIDES];
    size_t side; /* that `stack` is of */
    uint32_t stack;
} item;

typedef struct item_set {
    pv_names keys; /* hashes alone, with the ids of `items` */
    PV_VEC(item) items;
    uint64_t total[PV_SIDES];
} item_set;

typedef struct comparer {
    pv_context *ctx;
    const pv_profile *const *profile;
    item_set contexts, call_sites, accesses;
} comparer;

/* NULL after a reported failure. */
static item *add_item(pv_context *ctx, item_set *set, uint64_t key, size_t side, uint64_t count) {
    uint32_t id;
    if (!pv_names_add(&set->keys, (pv_name){.hash = key}, &id) ||
        (id == set->items.count && !PV_PUSH(ctx, &set->items, (item){0})))
        return NULL;
    item *found = &set->items.items[id];
    found->on[side] = true;
    found->count[side] = pv_add_sat(found->count[side], count);
    set->total[side] = pv_add_sat(set->total[side], count);
    return found;
}

static bool add_record(comparer *c, size_t side, const pv_memprof *memprof, const pv_mem_record *record) {
    uint64_t seed = c->ctx->hash_seed;
    size_t next = 0;
    for (const pv_mem_allocation *site; (site = pv_mem_next_own_site(memprof, record, &next));) {
        item *context = add_item(c->ctx, &c->contexts, pv_mem_context_key(memprof, site->stack, seed), side,
                                 pv_mem_block_value(site->block, PV_MEM_TOTAL_SIZE));
        if (!context) return false;
        context->warm[side] |= !pv_mem_block_is_cold(site->block);
        context->side = side;
        context->stack = site->stack;
    }
    for (size_t i = 0; i < record->call_sites.count; i++) {
        const pv_mem_call_site *site = &record->call_sites.items[i];
        uint64_t key = pv_mem_context_key(memprof, site->stack, pv_hash(c->ctx, record->guid));
        uint64_t callees = 0; /* a sum, since their order means nothing */
        for (size_t k = 0; k < site->callees.count; k++) callees += pv_hash(c->ctx, site->callees.items[k]);
        if (!add_item(c->ctx, &c->call_sites, pv_hash_more(key, callees), side, 0)) return false;
    }
    return true;
}

static bool add_data(comparer *c, size_t side, const pv_mem_data *data) {
    enum { SYMBOL, LITERAL, COLD_SYMBOL, COLD_LITERAL };
    for (size_t i = 0; i < data->accesses.count; i++) {
        const pv_mem_access *access = &data->accesses.items[i];
        uint64_t name = access->is_literal ? access->key : pv_name_at(&data->strings, (uint32_t)access->key)->hash;
        uint64_t key = pv_hash_more(pv_hash(c->ctx, name), access->is_literal ? LITERAL : SYMBOL);
        if (!add_item(c->ctx, &c->accesses, key, side, access->count)) return false;
    }
    for (uint64_t sort = COLD_SYMBOL; sort <= COLD_LITERAL; sort++) {
        const pv_names *cold = sort == COLD_SYMBOL ? &data->cold_symbols : &data->cold_hashes;
        for (size_t i = 0; i < cold->all.count; i++)
            if (!add_item(c->ctx, &c->accesses, pv_hash_more(pv_hash(c->ctx, cold->all.items[i].hash), sort), side, 0))
                return false;
    }
    return true;
}

static bool add_side(comparer *c, size_t side) {
    const pv_memprof *memprof = pv_memprof_model(c->profile[side]);
    if (memprof->unresolved_stacks)
        return pv_refuse(c->ctx, PV_R_NEEDS_PROFILED_BINARY, PV_NO_NAME,
                         "a raw memory profile holds addresses, which cannot be compared without its program");
    for (size_t i = 0; i < memprof->records.count; i++)
        if (!add_record(c, side, memprof, &memprof->records.items[i])) return false;
    return add_data(c, side, &memprof->data);
}

static double share_of(const item_set *set, const item *one, size_t side) {
    return pv_percent((double)one->count[side], (double)set->total[side]);
}

static bool is_matched(const item *one) {
    return one->on[PV_BASE] && one->on[PV_NEW] && one->warm[PV_BASE] == one->warm[PV_NEW];
}

/* Where nothing has a weight, the items count alike. */
static pv_memprof_tally tally(const item_set *set) {
    pv_memprof_tally result = {.total = {set->total[PV_BASE], set->total[PV_NEW]}};
    size_t matched = 0;
    for (const item *one = set->items.items; one && one < set->items.items + set->items.count; one++) {
        for (size_t side = 0; side < PV_SIDES; side++) {
            result.items[side] += one->on[side];
            result.alone[side] += one->on[side] && !one->on[PV_NEW - side];
        }
        if (!is_matched(one)) continue;
        double base = share_of(set, one, PV_BASE);
        double current = share_of(set, one, PV_NEW);
        result.overlap += base < current ? base : current;
        matched++;
    }
    if (!set->total[PV_BASE] && !set->total[PV_NEW])
        result.overlap = set->items.count ? pv_percent((double)matched, (double)set->items.count) : 100;
    if (result.overlap > 100) result.overlap = 100;
    return result;
}

static pv_memprof_change change_of(const comparer *c, const item *context) {
    const pv_profile *profile = c->profile[context->side];
    pv_memprof_change change = {
        .kind = PV_CHANGED, .profile = profile, .stack = pv_memprof_model(profile)->stacks.items[context->stack]};
    for (size_t side = 0; side < PV_SIDES; side++) {
        change.bytes[side] = context->count[side];
        change.cold[side] = context->on[side] && !context->warm[side];
        change.share[side] = share_of(&c->contexts, context, side);
    }
    double rise = change.share[PV_NEW] - change.share[PV_BASE];
    change.weight = rise < 0 ? -rise : rise;
    if (!context->on[PV_BASE] || !context->on[PV_NEW]) change.kind = context->on[PV_BASE] ? PV_LOST : PV_GAINED;
    else if (!is_matched(context)) change.weight = change.share[rise < 0 ? PV_BASE : PV_NEW];
    else if (change.weight < 0.01 || change.bytes[PV_BASE] == change.bytes[PV_NEW]) change.kind = PV_STEADY;
    else change.kind = rise < 0 ? PV_COOLED : PV_HEATED;
    return change;
}

static int compare_changes(const void *left, const void *right) {
    const pv_memprof_change *a = left;
    const pv_memprof_change *b = right;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    for (size_t level = 0; level < a->stack.depth && level < b->stack.depth; level++) {
        const pv_memprof_frame *x = pv_mem_frame_in(pv_memprof_model(a->profile), a->stack, level);
        const pv_memprof_frame *y = pv_mem_frame_in(pv_memprof_model(b->profile), b->stack, level);
        if (x->guid != y->guid) return pv_order(x->guid, y->guid);
        if (x->line_offset != y->line_offset) return pv_order(x->line_offset, y->line_offset);
        if (x->column != y->column) return pv_order(x->column, y->column);
    }
    return pv_order(a->stack.depth, b->stack.depth);
}

static bool conclude(const comparer *c, pv_arena *arena, const pv_memprof_comparison **result) {
    pv_memprof_comparison figures = {
        .contexts = tally(&c->contexts), .call_sites = tally(&c->call_sites), .accesses = tally(&c->accesses)};
    pv_memprof_change *changes = pv_arena_alloc(arena, c->contexts.items.count, sizeof *changes);
    if (!changes) return false;
    for (size_t i = 0; i < c->contexts.items.count; i++) {
        pv_memprof_change change = change_of(c, &c->contexts.items.items[i]);
        if (change.kind == PV_LOST) figures.stale_bytes = pv_add_sat(figures.stale_bytes, change.bytes[PV_BASE]);
        if (change.kind != PV_STEADY) changes[figures.change_count++] = change;
    }
    pv_sort(changes, figures.change_count, sizeof *changes, compare_changes);
    figures.internal = changes;
    figures.stale = pv_percent((double)figures.stale_bytes, (double)figures.contexts.total[PV_BASE]);
    figures.overlap = c->contexts.items.count ? figures.contexts.overlap : figures.call_sites.overlap;
    if (figures.accesses.overlap < figures.overlap) figures.overlap = figures.accesses.overlap;
    *result = pv_arena_copy(arena, &figures, 1, sizeof figures);
    return *result != NULL;
}

bool pv_compare_memory(pv_arena *arena, const pv_profile *const profile[PV_SIDES],
                       const pv_memprof_comparison **result) {
    *result = NULL;
    if (pv_memprof_is_empty(pv_memprof_model(profile[PV_BASE])) &&
        pv_memprof_is_empty(pv_memprof_model(profile[PV_NEW])))
        return true;
    comparer c = {.ctx = arena->ctx, .profile = profile};
    item_set *sets[] = {&c.contexts, &c.call_sites, &c.accesses};
    for (size_t i = 0; i < PV_COUNT_OF(sets); i++) sets[i]->keys = pv_names_new(c.ctx);
    bool ok = add_side(&c, PV_BASE) && add_side(&c, PV_NEW) && conclude(&c, arena, result);
    for (size_t i = 0; i < PV_COUNT_OF(sets); i++) {
        pv_names_free(&sets[i]->keys);
        PV_VEC_FREE(c.ctx, &sets[i]->items);
    }
    return ok;
}
