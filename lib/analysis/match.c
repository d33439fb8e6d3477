#include "analysis/match.h"

#include "formats/versions/static_names.h"

pv_candidate pv_candidate_at(const pv_profile *profile, size_t index) {
    pv_candidate candidate = {.index = index};
    pv_function_peek(profile, index, NULL, 0, &candidate.function); /* with no room to spell in, it cannot fail */
    candidate.name_key = candidate.function.name_hash;
    candidate.hash_key = candidate.function.hash;
    candidate.stage = (uint8_t)pv_stage_of(profile, candidate.function.hash);
    return candidate;
}

typedef PV_VEC(pv_candidate) candidate_list;

typedef struct matcher {
    candidate_list base, current;
    pv_pair_fn visit;
    void *user;
} matcher;

static bool list_candidates(pv_context *ctx, const pv_profile *profile, candidate_list *list) {
    size_t count = pv_counted_functions(profile);
    if (!PV_RESERVE(ctx, list, count)) return false;
    for (; list->count < count; list->count++) list->items[list->count] = pv_candidate_at(profile, list->count);
    return true;
}

/* Each static function of the code gets the spelling that the compiler finds in the base. */
static bool key_static_names(pv_arena *scratch, const pv_profile *base, uint32_t release, candidate_list *code) {
    const pv_instr *instr = pv_instr_model(base);
    const bool *defined = pv_instr_defined_names(instr, scratch);
    if (!defined) return false;
    for (pv_candidate *function = code->items; function < code->items + code->count; function++) {
        if (!function->function.name.data) continue;
        char separator = pv_file_separator(function->function.name);
        if (!separator) continue;
        uint64_t respelled;
        if (!pv_respelled_hash(scratch, function->function.name, &respelled)) return false;
        uint64_t with_semicolon = separator == ';' ? function->name_key : respelled;
        uint64_t with_colon = separator == ';' ? respelled : function->name_key;
        uint32_t id = pv_tries_semicolon(release, separator) ? pv_names_find(&instr->names, with_semicolon) : PV_NO_ID;
        function->name_key = id != PV_NO_ID && defined[id] ? with_semicolon : with_colon;
    }
    return true;
}

static void key_sampled_names(const pv_profile *base, candidate_list *code) {
    for (size_t i = 0; i < code->count; i++) {
        const pv_function *function = &code->items[i].function;
        if (function->name.data)
            code->items[i].name_key = pv_sampled_name_key(base, function->name_hash, function->name);
    }
}

static void key_digests(matcher *m, const pv_profile *base, const pv_profile *current, uint32_t release) {
    pv_digest_rule rule = pv_digest_rule_for(base, pv_digests_of(base), pv_digests_of(current), release);
    for (size_t i = 0; rule == PV_MASK_THE_CODE && i < m->current.count; i++)
        if (pv_has_digest(current, i)) m->current.items[i].hash_key &= ~PV_DIGEST_TOP_BITS;
    for (size_t i = 0; (rule == PV_MASK_THE_PROFILE || rule == PV_DIGESTS_IGNORED) && i < m->base.count; i++) {
        if (!pv_has_digest(base, i)) continue;
        m->base.items[i].hash_key &= ~PV_DIGEST_TOP_BITS;
        m->base.items[i].other_scheme = rule == PV_DIGESTS_IGNORED;
    }
}

static bool set_keys(pv_context *ctx, matcher *m, const pv_profile *base, const pv_profile *current, uint32_t release) {
    if (pv_profile_family(base) == PV_SAMPLE) {
        key_sampled_names(base, &m->current);
        return true;
    }
    if (!(pv_instr_flags(base) & PV_INSTR_IR)) {
        key_digests(m, base, current, release);
        return true;
    }
    pv_arena scratch = pv_arena_new(ctx);
    bool ok = m->current.count == 0 || key_static_names(&scratch, base, release, &m->current);
    pv_arena_free(&scratch);
    return ok;
}

static void pass_over_other_stage(candidate_list *list, unsigned stages) {
    for (size_t i = 0; i < list->count; i++) list->items[i].paired = !(list->items[i].stage & stages);
}

static int compare_names(const pv_candidate *a, const pv_candidate *b) {
    return a->name_key != b->name_key ? pv_order(a->name_key, b->name_key) : pv_order(a->stage, b->stage);
}

static int compare_keys(const pv_candidate *a, const pv_candidate *b) {
    int order = compare_names(a, b);
    return order ? order : pv_order(a->hash_key, b->hash_key);
}

/* Of several functions with one key, such as a function and its clones, the heaviest is paired. */
static int compare_candidates(const void *left, const void *right) {
    const pv_candidate *a = left;
    const pv_candidate *b = right;
    int order = compare_keys(a, b);
    if (!order) order = pv_order(b->function.total, a->function.total);
    return order ? order : pv_order(a->index, b->index);
}

static bool pair(const matcher *m, pv_candidate *base, pv_candidate *current, bool same_code) {
    if (base) base->paired = true;
    if (current) current->paired = true;
    return m->visit(m->user, base, current, same_code && !base->other_scheme);
}

/* An instrumentation profile has a hash table of its records. Using it first leaves few functions to sort. */
static bool pair_by_table(const matcher *m, const pv_profile *base) {
    const pv_instr *instr = pv_instr_model(base);
    uint32_t name = PV_NO_ID;
    for (size_t i = 0; i < m->current.count; i++) {
        pv_candidate *current = &m->current.items[i];
        if (current->paired) continue;
        name = pv_names_find_after(&instr->names, name, current->name_key);
        const pv_record *record = pv_instr_find_named(instr, name, current->hash_key);
        pv_candidate *found = record ? &m->base.items[record - instr->records.items] : NULL;
        if (found && !found->paired && !pair(m, found, current, true)) return false;
    }
    return true;
}

static void sort_unpaired(candidate_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i].paired) list->items[kept++] = list->items[i];
    list->count = kept;
    pv_sort(list->items, kept, sizeof(pv_candidate), compare_candidates);
}

static bool pair_by_name_and_hash(matcher *m) {
    sort_unpaired(&m->base);
    sort_unpaired(&m->current);
    for (size_t i = 0, j = 0; i < m->base.count && j < m->current.count;) {
        int order = compare_keys(&m->base.items[i], &m->current.items[j]);
        if (order == 0 && !pair(m, &m->base.items[i], &m->current.items[j], true)) return false;
        i += order <= 0;
        j += order >= 0;
    }
    return true;
}

static pv_candidate *next_unpaired(const candidate_list *list, size_t *at) {
    while (*at < list->count && list->items[*at].paired) ++*at;
    return *at < list->count ? &list->items[*at] : NULL;
}

/* What is left has another hash on the other side, or no partner at all. Both lists are sorted. */
static bool pair_by_name(const matcher *m) {
    for (size_t i = 0, j = 0;;) {
        pv_candidate *base = next_unpaired(&m->base, &i);
        pv_candidate *current = next_unpaired(&m->current, &j);
        if (!base && !current) return true;
        int order = base && current ? compare_names(base, current) : 0;
        if (!pair(m, order <= 0 ? base : NULL, order >= 0 ? current : NULL, false)) return false;
    }
}

bool pv_match_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current, uint32_t release,
                       pv_pair_fn visit, void *user) {
    matcher m = {.visit = visit, .user = user};
    bool ok = list_candidates(ctx, base, &m.base) && list_candidates(ctx, current, &m.current);
    unsigned stages = pv_compared_stages(pv_stages_of(base), pv_stages_of(current));
    pass_over_other_stage(&m.base, stages);
    pass_over_other_stage(&m.current, stages);
    ok = ok && set_keys(ctx, &m, base, current, release);
    ok = ok && pair_by_table(&m, base) && pair_by_name_and_hash(&m) && pair_by_name(&m);
    PV_VEC_FREE(ctx, &m.base);
    PV_VEC_FREE(ctx, &m.current);
    return ok;
}
