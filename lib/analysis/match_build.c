/* The half of match.h that looks a profile's functions up in a build, of which only hashes of names are known. */
#include "analysis/match.h"

#include "core/str.h"
#include "formats/versions/front_end_hashes.h"
#include "formats/versions/static_names.h"

static int by_name_and_hash(const void *left, const void *right) {
    const pv_build_function *a = left;
    const pv_build_function *b = right;
    return a->name_hash != b->name_hash ? pv_order(a->name_hash, b->name_hash) : pv_order(b->hash, a->hash);
}

static void sort_functions(pv_build_index *index) {
    pv_sort(index->functions.items, index->functions.count, sizeof(pv_build_function), by_name_and_hash);
}

bool pv_index_build(pv_context *ctx, const pv_build *build, pv_build_index *index) {
    *index = (pv_build_index){.has_hashes = build->has_hashes, .ctx = ctx, .release = build->llvm_release};
    for (size_t i = 0; i < build->function_count; i++) {
        uint64_t hash = build->functions[i].hash;
        if (!PV_PUSH(ctx, &index->functions, build->functions[i])) return false;
        index->stages |= hash & PV_CS_HASH_BIT ? PV_SECOND_STAGE : PV_FIRST_STAGE;
        index->digests.count += !pv_hash_is_packed(hash);
        index->digests.whole += (hash & PV_DIGEST_TOP_BITS) != 0;
    }
    index->digests.may_be_masked = index->digests.whole == 0;
    index->digests.masked = index->digests.whole == 0 && index->digests.count >= PV_CONVINCING_DIGESTS;
    sort_functions(index);
    return true;
}

void pv_free_build_index(pv_build_index *index) {
    PV_VEC_FREE(index->ctx, &index->functions);
    PV_VEC_FREE(index->ctx, &index->symbol_verdicts);
}

/* ---- A build as its samples show it ---- */

typedef struct sampled_build {
    pv_build_index *index;
    const pv_profile *fresh;
    const uint64_t *keys; /* for each of its names. A long name can be mentioned very often. */
} sampled_build;

/* A checksum of 0 is not known. */
static bool add_key(pv_build_index *index, uint64_t key, uint64_t checksum) {
    pv_build_function function = {.name_hash = key, .hash = checksum};
    return PV_PUSH(index->ctx, &index->functions, function);
}

static bool add_mention(const sampled_build *build, uint64_t name_hash, uint64_t checksum) {
    uint32_t id = pv_names_find(&pv_sample_model(build->fresh)->names, name_hash);
    return add_key(build->index, id == PV_NO_ID ? name_hash : build->keys[id], checksum);
}

static bool add_body(const sampled_build *build, const pv_sample_body *body) {
    bool ok = add_mention(build, body->name_hash, body->checksum);
    pv_sample_entry entry;
    for (size_t i = 0; ok && pv_sample_entry_at(build->fresh, body, i, &entry); i++)
        ok = entry.kind != PV_ENTRY_TARGET || add_mention(build, entry.name_hash, 0);
    pv_sample_body callee;
    for (size_t i = 0; ok && pv_sample_callee_at(build->fresh, body, i, &callee); i++) ok = add_body(build, &callee);
    return ok;
}

bool pv_index_sampled_build(pv_context *ctx, const pv_profile *fresh, const pv_profile *profile,
                            pv_build_index *index) {
    *index = (pv_build_index){.has_hashes = true, .ctx = ctx};
    const pv_names *names = &pv_sample_model(fresh)->names;
    pv_arena scratch = pv_arena_new(ctx);
    uint64_t *keys = pv_arena_alloc(&scratch, names->all.count, sizeof *keys);
    bool ok = keys != NULL;
    for (size_t i = 0; ok && i < names->all.count; i++)
        keys[i] = pv_sampled_name_key(profile, names->all.items[i].hash, names->all.items[i].text);
    const sampled_build build = {index, fresh, keys};
    pv_sample_body body;
    for (size_t i = 0; ok && pv_sample_function_at(fresh, i, &body); i++) {
        ok = add_body(&build, &body);
        pv_sample_frame caller;
        for (size_t k = 0; ok && pv_sample_caller_at(fresh, i, k, &caller); k++)
            ok = add_mention(&build, caller.name_hash, 0);
    }
    pv_string symbol;
    for (size_t i = 0; ok && pv_sample_symbol_at(fresh, i, &symbol); i++)
        ok = add_key(index, pv_sampled_name_key(profile, pv_name_hash(symbol), symbol), 0);
    pv_arena_free(&scratch);
    sort_functions(index);
    return ok;
}

/* ---- Looking up ---- */

/* The function of this name with the largest hash up to `hash`, or NULL. */
static const pv_build_function *find_up_to(const pv_build_index *build, uint64_t name_hash, uint64_t hash) {
    const pv_build_function key = {.name_hash = name_hash, .hash = hash};
    size_t low = 0;
    for (size_t high = build->functions.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (by_name_and_hash(&build->functions.items[middle], &key) < 0) low = middle + 1;
        else high = middle;
    }
    bool found = low < build->functions.count && build->functions.items[low].name_hash == name_hash;
    return found ? &build->functions.items[low] : NULL;
}

static const pv_build_function *find_name(const pv_build_index *build, uint64_t name_hash) {
    return find_up_to(build, name_hash, UINT64_MAX);
}

static bool has_function(const pv_build_index *build, uint64_t name_hash, uint64_t hash) {
    const pv_build_function *found = find_up_to(build, name_hash, hash);
    return found && found->hash == hash;
}

/* A static function that was inlined everywhere leaves only its file's name among the symbols. */
static bool has_symbol_for(const pv_build_index *build, pv_string name) {
    if (build->has_hashes || !name.data) return false;
    pv_string symbol = pv_name_without_file(name);
    if (find_name(build, pv_name_hash(pv_name_without_suffix(symbol)))) return true;
    if (symbol.size == name.size) return false;
    pv_string file = pv_str_head(name, name.size - symbol.size - 1);
    pv_string directory;
    pv_str_split_last(file, '/', &directory, &file);
    return find_name(build, pv_name_hash(file));
}

/* has_symbol_for, worked out once for a name, since any number of bodies can share a long one. */
static bool has_symbol_for_body(pv_build_index *build, const pv_profile *profile, uint64_t name_hash) {
    enum { NOT_SOUGHT, ABSENT, PRESENT };
    const pv_names *names = &pv_sample_model(profile)->names;
    uint32_t id = build->has_hashes ? PV_NO_ID : pv_names_find(names, name_hash);
    if (id == PV_NO_ID || build->ctx->status != PV_OK) return false;
    while (build->symbol_verdicts.count <= id)
        if (!PV_PUSH(build->ctx, &build->symbol_verdicts, NOT_SOUGHT)) return false;
    uint8_t *verdict = &build->symbol_verdicts.items[id];
    if (*verdict == NOT_SOUGHT) *verdict = has_symbol_for(build, pv_name_at(names, id)->text) ? PRESENT : ABSENT;
    return *verdict == PRESENT;
}

pv_change_kind pv_match_body_in_build(pv_build_index *build, const pv_profile *profile, const pv_sample_body *body,
                                      uint64_t *build_hash) {
    const pv_build_function *named = find_name(build, body->name_hash);
    if (!named) return has_symbol_for_body(build, profile, body->name_hash) ? PV_STEADY : PV_LOST;
    bool both_have_checksums = build->has_hashes && named->hash && body->checksum;
    if (!both_have_checksums || has_function(build, body->name_hash, body->checksum)) return PV_STEADY;
    *build_hash = named->hash;
    return PV_CHANGED;
}

static void meet_profile(pv_build_index *build, const pv_profile *profile) {
    if (build->profile == profile) return;
    build->profile = profile;
    build->compared_stages = pv_compared_stages(pv_stages_of(profile), build->stages);
    build->rule = pv_digest_rule_for(profile, pv_digests_of(profile), build->digests, build->release);
}

bool pv_build_has_stage_of(pv_build_index *build, const pv_profile *profile, const pv_candidate *function) {
    meet_profile(build, profile);
    return function->stage & build->compared_stages;
}

/* The build's function for which the compiler takes this record's name, or NULL. */
static const pv_build_function *find_record_name(const pv_build_index *build, const pv_function *record) {
    const pv_build_function *alike = find_name(build, record->name_hash);
    char separator = pv_file_separator(record->name);
    if (!separator || !(pv_instr_flags(build->profile) & PV_INSTR_IR)) return alike;
    uint64_t respelled = 0;
    pv_arena scratch = pv_arena_new(build->ctx);
    bool ok = pv_respelled_hash(&scratch, record->name, &respelled);
    pv_arena_free(&scratch);
    const pv_build_function *named = alike || !ok ? alike : find_name(build, respelled);
    bool build_has_semicolon = (separator == ';') == (alike != NULL);
    bool tries_semicolon = pv_tries_semicolon(build->release, build_has_semicolon ? ';' : ':');
    if (separator == ';') return tries_semicolon ? named : NULL;
    return tries_semicolon && pv_profile_name(build->profile, respelled).data ? NULL : named;
}

static bool has_hash_of(const pv_build_index *build, uint64_t name_hash, const pv_candidate *record) {
    uint64_t hash = record->function.hash;
    pv_digest_rule rule = pv_has_digest(build->profile, record->index) ? build->rule : PV_DIGESTS_AS_STORED;
    if (rule == PV_DIGESTS_AS_STORED) return has_function(build, name_hash, hash);
    if (rule == PV_MASK_THE_PROFILE) return has_function(build, name_hash, hash & ~PV_DIGEST_TOP_BITS);
    if (rule == PV_DIGESTS_IGNORED || (hash & PV_DIGEST_TOP_BITS)) return false;
    for (uint64_t top_bits = 0; top_bits < 16; top_bits++)
        if (has_function(build, name_hash, top_bits << 60 | hash)) return true;
    return false;
}

pv_change_kind pv_match_in_build(pv_build_index *build, const pv_profile *profile, const pv_candidate *function,
                                 uint64_t *build_hash) {
    pv_sample_body body; /* a context stands for its innermost function */
    if (pv_sample_function_at(profile, function->index, &body))
        return pv_match_body_in_build(build, profile, &body, build_hash);
    meet_profile(build, profile);
    const pv_build_function *named = find_record_name(build, &function->function);
    if (!named) return has_symbol_for(build, function->function.name) ? PV_STEADY : PV_LOST;
    if (!build->has_hashes || has_hash_of(build, named->name_hash, function)) return PV_STEADY;
    *build_hash = named->hash;
    return PV_CHANGED;
}
