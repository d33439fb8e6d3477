#include "analysis/match.h"

#include "core/str.h"

#include <stdlib.h>

pv_candidate pv_candidate_at(const pv_profile *profile, size_t index) {
    pv_candidate candidate = {.index = index};
    pv_function_peek(profile, index, NULL, 0, &candidate.function); /* with no room to spell in, it cannot fail */
    return candidate;
}

/* ---- Against another profile ---- */

typedef PV_VEC(pv_candidate) candidate_list;

typedef struct matcher {
    candidate_list base, current;
    pv_pair_fn visit;
    void *user;
} matcher;

static bool list_candidates(pv_context *ctx, const pv_profile *profile, candidate_list *list) {
    size_t count = pv_profile_function_count(profile);
    if (!PV_RESERVE(ctx, list, count)) return false;
    for (; list->count < count; list->count++) list->items[list->count] = pv_candidate_at(profile, list->count);
    return true;
}

static int compare_candidates(const void *left, const void *right) {
    const pv_function *a = &((const pv_candidate *)left)->function;
    const pv_function *b = &((const pv_candidate *)right)->function;
    return a->name_hash != b->name_hash ? pv_order(a->name_hash, b->name_hash) : pv_order(a->hash, b->hash);
}

static bool pair(const matcher *m, pv_candidate *base, pv_candidate *current, bool same_code) {
    if (base) base->paired = true;
    if (current) current->paired = true;
    return m->visit(m->user, base, current, same_code);
}

/* An instrumentation profile has a hash table of its records. Using it first leaves few functions to sort. */
static bool pair_by_table(const matcher *m, const pv_profile *current) {
    for (size_t i = 0, found; i < m->base.count; i++) {
        pv_candidate *base = &m->base.items[i];
        if (!pv_instr_function_find(current, base->function.name_hash, base->function.hash, &found)) continue;
        if (!pair(m, base, &m->current.items[found], true)) return false;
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
        int order = compare_candidates(&m->base.items[i], &m->current.items[j]);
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
        int order = base && current ? pv_order(base->function.name_hash, current->function.name_hash) : 0;
        if (!pair(m, order <= 0 ? base : NULL, order >= 0 ? current : NULL, false)) return false;
    }
}

bool pv_match_profiles(pv_context *ctx, const pv_profile *base, const pv_profile *current, pv_pair_fn visit,
                       void *user) {
    matcher m = {.visit = visit, .user = user};
    bool ok = list_candidates(ctx, base, &m.base) && list_candidates(ctx, current, &m.current);
    ok = ok && pair_by_table(&m, current) && pair_by_name_and_hash(&m) && pair_by_name(&m);
    PV_VEC_FREE(ctx, &m.base);
    PV_VEC_FREE(ctx, &m.current);
    return ok;
}

/* ---- Against a build ---- */

static int by_name(const void *left, const void *right) {
    return pv_order(((const pv_build_function *)left)->name_hash, ((const pv_build_function *)right)->name_hash);
}

static int by_name_and_hash(const void *left, const void *right) {
    int order = by_name(left, right);
    return order ? order : pv_order(((const pv_build_function *)left)->hash, ((const pv_build_function *)right)->hash);
}

bool pv_index_build(pv_context *ctx, const pv_build *build, pv_build_index *index) {
    *index = (pv_build_index){.has_hashes = build->has_hashes};
    if (!PV_RESERVE(ctx, &index->functions, build->function_count)) return false;
    for (size_t i = 0; i < build->function_count; i++) index->functions.items[i] = build->functions[i];
    index->functions.count = build->function_count;
    pv_sort(index->functions.items, index->functions.count, sizeof(pv_build_function), by_name_and_hash);
    return true;
}

static const pv_build_function *find(const pv_build_index *build, pv_build_function key,
                                     int (*compare)(const void *, const void *)) {
    if (build->functions.count == 0) return NULL;
    return bsearch(&key, build->functions.items, build->functions.count, sizeof key, compare);
}

static bool has_name(const pv_build_index *build, pv_string name) {
    return find(build, (pv_build_function){.name_hash = pv_name_hash(name)}, by_name);
}

pv_string pv_name_without_suffix(pv_string symbol) {
    static const char *const suffixes[] = {".llvm.",      ".part.",        ".cold",     ".isra.",
                                           ".constprop.", ".specialized.", ".lto_priv."};
    for (size_t i = 0; i < PV_COUNT_OF(suffixes); i++)
        symbol = pv_str_head(symbol, pv_str_find(symbol, pv_str(suffixes[i])));
    return symbol;
}

/* A static function that was inlined everywhere leaves only its file's name among the symbols. */
static bool has_symbol_for(const pv_build_index *build, pv_string name) {
    pv_string symbol = pv_name_without_file(name);
    if (has_name(build, pv_name_without_suffix(symbol))) return true;
    if (symbol.size == name.size) return false;
    pv_string file = pv_str_head(name, name.size - symbol.size - 1);
    pv_string directory;
    pv_str_split_last(file, '/', &directory, &file);
    return has_name(build, file);
}

pv_change_kind pv_match_in_build(const pv_build_index *build, const pv_profile *profile, const pv_candidate *function,
                                 uint64_t *build_hash) {
    pv_build_function key = {function->function.name_hash, function->function.hash};
    pv_sample_body body;
    bool is_sampled = pv_sample_function_at(profile, function->index, &body);
    if (is_sampled) key.name_hash = body.name_hash; /* a context stands for its innermost function */
    const pv_build_function *named = find(build, key, by_name);
    if (!named) {
        pv_string name = pv_profile_name(profile, key.name_hash);
        return !build->has_hashes && name.data && has_symbol_for(build, name) ? PV_STEADY : PV_LOST;
    }
    bool both_have_hashes = build->has_hashes && (!is_sampled || key.hash != 0);
    if (!both_have_hashes || find(build, key, by_name_and_hash)) return PV_STEADY;
    *build_hash = named->hash;
    return PV_CHANGED;
}
