#include "analysis/compare.h"

#include "analysis/pair_parts.h"
#include "core/findings.h"
#include "core/saturate.h"
#include "core/str.h"

typedef struct comparer {
    pv_context *ctx;
    pv_compared *result;
    const pv_profile *const *profile;
    double sum[PV_SIDES]; /* of the single counts, which for samples need not be the sum of the functions' totals */
} comparer;

/* ---- Overlap ---- */

static void add_to_sum(void *sum, uint64_t name_hash, uint64_t count) {
    (void)name_hash;
    *(double *)sum += (double)count;
}

/* A count that both profiles have overlaps by the smaller of its two shares. */
static void overlap_counts(void *user, const uint64_t *base, const uint64_t *current) {
    const comparer *c = user;
    if (!base || !current) return;
    double base_share = pv_percent((double)*base, c->sum[PV_BASE]);
    double new_share = pv_percent((double)*current, c->sum[PV_NEW]);
    c->result->figures.overlap += base_share < new_share ? base_share : new_share;
}

static bool overlap_bodies(void *user, const pv_sample_body *base, const pv_sample_body *current) {
    const comparer *c = user;
    if (!base || !current || base->checksum != current->checksum) return true;
    if (base->entry_count + base->callee_count + current->entry_count + current->callee_count == 0)
        overlap_counts(user, &base->total, &current->total);
    pv_part_visitor parts = {c->ctx, {c->profile[PV_BASE], c->profile[PV_NEW]}, overlap_counts, overlap_bodies, user};
    return pv_pair_parts(&parts, base, current);
}

/* For two functions of one name and hash. Sets `*lined_up` unless they have different numbers of counters. */
static bool overlap_functions(comparer *c, size_t base, size_t current, bool *lined_up) {
    pv_sample_body body[PV_SIDES];
    *lined_up = pv_sample_function_at(c->profile[PV_BASE], base, &body[PV_BASE]) &&
                pv_sample_function_at(c->profile[PV_NEW], current, &body[PV_NEW]);
    if (*lined_up) return overlap_bodies(c, &body[PV_BASE], &body[PV_NEW]);
    pv_instr_function a;
    pv_instr_function b;
    *lined_up = pv_instr_function_at(c->profile[PV_BASE], base, &a) &&
                pv_instr_function_at(c->profile[PV_NEW], current, &b) && a.counter_count == b.counter_count;
    if (!*lined_up || pv_has_mark(&a) || pv_has_mark(&b)) return true;
    for (size_t i = 0; i < a.counter_count; i++) overlap_counts(c, &a.counters[i], &b.counters[i]);
    return true;
}

/* ---- Changes ---- */

bool pv_name_change(pv_arena *arena, const pv_profile *profile, const pv_candidate *function, pv_change *change) {
    change->profile = profile;
    change->index = function->index;
    change->own_name = function->function.name;
    change->name_hash = function->function.name_hash;
    pv_sample_body body;
    if (change->own_name.data || !pv_sample_function_at(profile, function->index, &body)) return true;
    if (body.caller_count) {
        change->own_name = pv_profile_name(profile, body.name_hash);
        return true;
    }
    pv_guid_text room;
    pv_string guid = pv_spell_name(&(pv_name){.hash = body.name_hash}, &room);
    change->own_name = (pv_string){pv_arena_copy(arena, guid.data, guid.size, 1), guid.size};
    return change->own_name.data != NULL;
}

static bool starts_with_guid(const pv_profile *profile, const pv_candidate *function) {
    if (function->function.name.data) return false;
    pv_sample_frame caller;
    return !pv_sample_caller_at(profile, function->index, 0, &caller) ||
           !pv_profile_name(profile, caller.name_hash).data;
}

static void weigh(pv_change *change) {
    double rise = change->share[PV_NEW] - change->share[PV_BASE];
    change->weight = rise < 0 ? -rise : rise;
    if (change->kind == PV_CHANGED) change->weight = change->share[rise < 0 ? PV_BASE : PV_NEW];
    /* Under a hundredth of a point is noise. If a function ran as often as before, only the others have moved. */
    if (change->kind == PV_STEADY && change->weight >= 0.01 && change->count[PV_BASE] != change->count[PV_NEW])
        change->kind = rise < 0 ? PV_COOLED : PV_HEATED;
}

static bool add_change(void *user, const pv_candidate *base, const pv_candidate *current, bool same_code) {
    comparer *c = user;
    pv_comparison *figures = &c->result->figures;
    bool lined_up = false;
    if (same_code && !overlap_functions(c, base->index, current->index, &lined_up)) return false;
    pv_change change = {.kind = lined_up ? PV_STEADY : PV_CHANGED};
    if (!base || !current) change.kind = base ? PV_LOST : PV_GAINED;
    const pv_candidate *sides[PV_SIDES] = {base, current};
    for (size_t side = 0; side < PV_SIDES; side++) {
        if (!sides[side]) continue;
        bool names_it = !change.profile || !starts_with_guid(c->profile[side], sides[side]);
        if (names_it && !pv_name_change(&c->result->arena, c->profile[side], sides[side], &change)) return false;
        change.hash[side] = sides[side]->function.hash;
        change.count[side] = sides[side]->function.total;
        change.share[side] = pv_percent((double)change.count[side], (double)figures->total[side]);
    }
    weigh(&change);
    if (pv_change_is_stale(&change)) figures->stale_count = pv_add_sat(figures->stale_count, change.count[PV_BASE]);
    return PV_PUSH(c->ctx, &c->result->changes, change);
}

int pv_compare_weights(const void *left, const void *right) {
    enum { LONGEST_COMPARED = 4096 }; /* many records can share one huge name */
    const pv_change *a = left;
    const pv_change *b = right;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    int order = pv_str_compare(pv_str_head(a->own_name, LONGEST_COMPARED), pv_str_head(b->own_name, LONGEST_COMPARED));
    if (!order) order = pv_order(a->name_hash, b->name_hash);
    if (!order) order = pv_order(a->hash[PV_BASE], b->hash[PV_BASE]);
    return order ? order : pv_order(a->hash[PV_NEW], b->hash[PV_NEW]);
}

static int compare_changes(const void *left, const void *right) {
    int order = pv_order(((const pv_change *)left)->kind, ((const pv_change *)right)->kind);
    return order ? order : pv_compare_weights(left, right);
}

/* Most functions are steady, and those need no order, so only the others are moved to the front and sorted. */
static void rank_changes(pv_compared *result) {
    pv_change *changes = result->changes.items;
    size_t listed = 0;
    for (size_t i = 0; i < result->changes.count; i++) {
        pv_change change = changes[i];
        for (size_t kind = change.kind; kind <= PV_STEADY; kind++) result->first[kind + 1]++;
        if (change.kind == PV_STEADY) continue;
        changes[i] = changes[listed];
        changes[listed++] = change;
    }
    pv_sort(changes, listed, sizeof(pv_change), compare_changes);
}

bool pv_require_comparable(pv_context *ctx, const pv_subject *base, const pv_profile *current) {
    if (pv_profile_function_count(base->profile) == 0 || pv_profile_function_count(current) == 0) return true;
    if (pv_kinds_mix(pv_kind_of(base->profile), pv_kind_of(current))) return true;
    return pv_refuse(ctx, PV_R_MIXED_KINDS, PV_NO_NAME,
                     "this profile is %s, but the baseline %s is %s, so the two cannot be compared; build with the "
                     "baseline's flags, or replace it",
                     pv_profile_kind(current), base->name, pv_profile_kind(base->profile));
}

bool pv_compare_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current, pv_compared *result) {
    *result = (pv_compared){.figures.profile = {base, current}, .arena = pv_arena_new(ctx)};
    pv_comparison *figures = &result->figures;
    comparer c = {.ctx = ctx, .result = result, .profile = figures->profile};
    for (size_t side = 0; side < PV_SIDES; side++) {
        figures->total[side] = pv_profile_total_count(c.profile[side]);
        pv_for_each_count(c.profile[side], add_to_sum, &c.sum[side]);
    }
    if (!pv_match_profiles(ctx, base, current, add_change, &c)) return false;
    if (figures->overlap > 100 || (c.sum[PV_BASE] == 0 && c.sum[PV_NEW] == 0)) figures->overlap = 100;
    figures->stale = pv_percent((double)figures->stale_count, (double)figures->total[PV_BASE]);
    rank_changes(result);
    return true;
}

void pv_compared_release(pv_compared *compared) {
    PV_VEC_FREE(compared->arena.ctx, &compared->changes);
    pv_arena_free(&compared->arena);
}
