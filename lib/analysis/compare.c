#include "analysis/compare.h"

#include "analysis/memprof_compare.h"
#include "analysis/pair_parts.h"
#include "core/findings.h"
#include "core/saturate.h"
#include "core/str.h"

typedef struct comparer {
    pv_context *ctx;
    pv_compared *result;
    const pv_profile *const *profile;
    double sum[PV_SIDES];   /* of the single counts, which for samples need not be the sum of the functions' totals */
    pv_build_index sampled; /* every function that the new samples mention */
    pv_change_list stale_callees;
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

static bool spell_guid(pv_arena *arena, uint64_t name_hash, pv_string *name) {
    pv_guid_text room;
    pv_string guid = pv_spell_name(&(pv_name){.hash = name_hash}, &room);
    *name = (pv_string){pv_arena_copy(arena, guid.data, guid.size, 1), guid.size};
    return name->data != NULL;
}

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
    return spell_guid(arena, body.name_hash, &change->own_name);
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

/* A callee's total covers what is inlined in it, so the walk stops at a stale one. */
static bool find_stale_callees(comparer *c, size_t function, const pv_sample_body *body) {
    const pv_profile *base = c->profile[PV_BASE];
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(base, body, i, &callee); i++) {
        pv_change change = {.profile = base,
                            .index = function,
                            .name_hash = callee.name_hash,
                            .hash = {callee.checksum},
                            .count = {callee.total},
                            .inlined = true};
        change.kind = pv_match_body_in_build(&c->sampled, base, &callee, &change.hash[PV_NEW]);
        bool ok = change.kind == PV_STEADY ? find_stale_callees(c, function, &callee)
                                           : PV_PUSH(c->ctx, &c->stale_callees, change);
        if (!ok) return false;
    }
    return true;
}

static bool keep_change(comparer *c, pv_change change) {
    pv_comparison *figures = &c->result->figures;
    for (size_t side = 0; side < PV_SIDES; side++)
        change.share[side] = pv_percent((double)change.count[side], (double)figures->total[side]);
    weigh(&change);
    if (pv_change_is_stale(&change)) {
        figures->stale_count = pv_add_sat(figures->stale_count, change.count[PV_BASE]);
        figures->stale_functions++;
    }
    return PV_PUSH(c->ctx, &c->result->changes, change);
}

/* Makes one change of all the copies of a function. */
static bool add_stale_callees(comparer *c) {
    pv_change *copies = c->stale_callees.items;
    size_t count = c->stale_callees.count;
    pv_sort(copies, count, sizeof *copies, pv_compare_weights); /* with no weights or names yet, by name hash */
    for (size_t i = 0; i < count;) {
        pv_change change = copies[i];
        for (i++; i < count && copies[i].name_hash == change.name_hash; i++)
            change.count[PV_BASE] = pv_add_sat(change.count[PV_BASE], copies[i].count[PV_BASE]);
        change.own_name = pv_profile_name(change.profile, change.name_hash);
        if (!change.own_name.data && !spell_guid(&c->result->arena, change.name_hash, &change.own_name)) return false;
        if (!keep_change(c, change)) return false;
    }
    return true;
}

static bool add_change(void *user, const pv_candidate *base, const pv_candidate *current, bool same_code) {
    comparer *c = user;
    bool lined_up = false;
    if (same_code && !overlap_functions(c, base->index, current->index, &lined_up)) return false;
    pv_change change = {.kind = lined_up ? PV_STEADY : PV_CHANGED};
    if (!base || !current) change.kind = base ? PV_LOST : PV_GAINED;
    change.other_scheme = base && current && base->other_scheme;
    pv_sample_body body;
    if (base && pv_sample_function_at(c->profile[PV_BASE], base->index, &body)) {
        /* The compiler applies samples to a function that is now only inlined, or is called from elsewhere. */
        if (!current) {
            pv_change_kind elsewhere =
                pv_match_body_in_build(&c->sampled, c->profile[PV_BASE], &body, &change.hash[PV_NEW]);
            change.still_sampled = elsewhere == PV_STEADY;
            if (!change.still_sampled) change.kind = elsewhere;
        }
        if (!pv_change_is_stale(&change) && !find_stale_callees(c, base->index, &body)) return false;
    }
    const pv_candidate *sides[PV_SIDES] = {base, current};
    for (size_t side = 0; side < PV_SIDES; side++) {
        if (!sides[side]) continue;
        bool names_it = !change.profile || !starts_with_guid(c->profile[side], sides[side]);
        if (names_it && !pv_name_change(&c->result->arena, c->profile[side], sides[side], &change)) return false;
        change.hash[side] = sides[side]->function.hash;
        change.count[side] = sides[side]->function.total;
    }
    return keep_change(c, change);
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

/* Counts only the stages that are compared. */
static void add_up_side(comparer *c, size_t side, unsigned stages) {
    const pv_profile *profile = c->profile[side];
    pv_comparison *figures = &c->result->figures;
    if (pv_counted_functions(profile) == 0) return;
    if (!(pv_stages_of(profile) & ~stages)) {
        figures->total[side] = pv_profile_total_count(profile);
        pv_for_each_count(profile, add_to_sum, &c->sum[side]);
        return;
    }
    for (size_t i = 0; i < pv_profile_function_count(profile); i++) {
        pv_candidate record = pv_candidate_at(profile, i);
        if (record.stage & stages) figures->total[side] = pv_add_sat(figures->total[side], record.function.total);
        else figures->left_out[side]++;
    }
    c->sum[side] = (double)figures->total[side];
}

bool pv_compare_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current, uint32_t release,
                         pv_compared *result) {
    *result = (pv_compared){.figures.profile = {base, current}, .arena = pv_arena_new(ctx)};
    pv_comparison *figures = &result->figures;
    comparer c = {.ctx = ctx, .result = result, .profile = figures->profile};
    unsigned stages = pv_compared_stages(pv_stages_of(base), pv_stages_of(current));
    for (size_t side = 0; side < PV_SIDES; side++) add_up_side(&c, side, stages);
    bool ok = PV_RESERVE(ctx, &result->changes, pv_max(pv_counted_functions(base), pv_counted_functions(current))) &&
              pv_index_sampled_build(ctx, current, base, &c.sampled) &&
              pv_match_profiles(ctx, base, current, release, add_change, &c) && add_stale_callees(&c);
    pv_free_build_index(&c.sampled);
    PV_VEC_FREE(ctx, &c.stale_callees);
    if (!ok || !pv_compare_memory(&result->arena, figures->profile, &figures->memory)) return false;
    /* Nothing makes a callee's total agree with its caller's. */
    figures->stale_count = pv_min(figures->stale_count, figures->total[PV_BASE]);
    if (figures->overlap > 100 || (c.sum[PV_BASE] == 0 && c.sum[PV_NEW] == 0)) figures->overlap = 100;
    figures->stale = pv_percent((double)figures->stale_count, (double)figures->total[PV_BASE]);
    bool memory_is_lower = figures->memory && figures->memory->overlap < figures->overlap;
    figures->least_overlap = memory_is_lower ? figures->memory->overlap : figures->overlap;
    rank_changes(result);
    return true;
}

void pv_compared_release(pv_compared *compared) {
    PV_VEC_FREE(compared->arena.ctx, &compared->changes);
    pv_arena_free(&compared->arena);
}
