#include "analysis/name_census.h"

#include "core/saturate.h"
#include "core/str.h"

static bool enrol(pv_name_census *census, pv_name name, uint32_t *id) {
    if (!pv_names_add(&census->names, name, id)) return false;
    return *id < census->facts.count ||
           PV_PUSH(census->ctx, &census->facts, (pv_name_facts){.stem = *id, .partner = PV_NO_ID});
}

/* ---- Instrumentation ---- */

static uint64_t digest_of(const pv_instr_function *function) {
    uint64_t digest = pv_hash_more(pv_hash_more(1, function->hash), function->counter_count);
    /* Vtable sites depend on a flag, and not only on the code. */
    digest = pv_hash_more(digest, function->site_count[PV_CALL_TARGET]);
    return pv_hash_more(digest, function->site_count[PV_MEMOP_SIZE]);
}

static bool enrol_records(pv_name_census *census, const pv_profile *profile, size_t side) {
    bool has_stages = pv_instr_flags(profile) & PV_INSTR_CONTEXT_SENSITIVE;
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++) {
        uint32_t id;
        if (!enrol(census, (pv_name){function.name_hash, function.name}, &id)) return false;
        pv_name_use *use = &census->facts.items[id].on[side];
        use->present = true;
        /* The second stage's hash follows from inlining decisions, so it says little about the source. */
        if (has_stages && (function.hash & PV_CS_HASH_BIT)) continue;
        use->hash = pv_max(use->hash, function.hash);
        use->code += digest_of(&function); /* a sum, since records come in any order */
        use->distinctive |= function.counter_count > 1 && function.hash != 0;
    }
    return true;
}

static void mark_unmatched(pv_name_census *census, const pv_comparison *compared, size_t side) {
    const pv_change *change;
    for (size_t i = 0; (change = pv_change_at(compared, side == PV_BASE ? PV_LOST : PV_GAINED, i)); i++) {
        uint32_t id = pv_names_find(&census->names, change->name_hash);
        if (id == PV_NO_ID) continue;
        pv_name_use *use = &census->facts.items[id].on[side];
        use->unmatched = true;
        use->count = pv_add_sat(use->count, change->count[side]);
    }
}

/* ---- Samples ---- */

typedef struct sample_walk {
    pv_name_census *census;
    const pv_profile *profile;
    size_t side;
    uint64_t outermost; /* the name hash of the function in hand */
} sample_walk;

/* ThinLTO's suffix differs from build to build, and the compiler looks a function up without it. */
static bool enrol_stem(pv_name_census *census, uint32_t id) {
    pv_string text = pv_name_at(&census->names, id)->text;
    size_t suffix = pv_str_find(text, PV_LITERAL(".llvm."));
    if (suffix == SIZE_MAX) return true;
    uint32_t stem;
    if (!enrol(census, pv_name_of(pv_str_head(text, suffix)), &stem)) return false;
    census->facts.items[id].stem = stem;
    return true;
}

/* The result lasts until the next mention. NULL after a reported failure. */
static pv_name_use *mention(const sample_walk *walk, uint64_t name_hash) {
    pv_name_census *census = walk->census;
    uint32_t id = pv_names_find(&census->names, name_hash);
    bool is_first = id >= census->facts.count || !census->facts.items[id].on[walk->side].present;
    /* Enrolling compares the text, and a long name can be mentioned very often. */
    if (is_first && !enrol(census, (pv_name){name_hash, pv_profile_name(walk->profile, name_hash)}, &id)) return NULL;
    census->facts.items[id].on[walk->side].present = true;
    if (is_first && walk->side == PV_NEW && !enrol_stem(census, id)) return NULL;
    pv_name_use *use = &census->facts.items[census->facts.items[id].stem].on[walk->side];
    use->present = use->unmatched = true;
    return use;
}

/* Bits 32 to 47 of a probe checksum grow with the number of edges between the function's blocks. */
static bool has_edges(uint64_t checksum) { return (uint16_t)(checksum >> 32) != 0; }

static bool enrol_body(const sample_walk *walk, const pv_sample_body *body, bool is_inlined) {
    pv_name_use *use = mention(walk, body->name_hash);
    if (!use) return false;
    use->code = use->hash = pv_max(use->hash, body->checksum);
    use->distinctive = has_edges(use->hash);
    if (!is_inlined || body->name_hash != walk->outermost) use->count = pv_add_sat(use->count, body->total);
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(walk->profile, body, i, &entry); i++)
        if (entry.kind != PV_ENTRY_LINE && !mention(walk, entry.name_hash)) return false;
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(walk->profile, body, i, &callee); i++)
        if (!enrol_body(walk, &callee, true)) return false;
    return true;
}

static bool enrol_samples(pv_name_census *census, const pv_profile *profile, size_t side) {
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(profile, i, &body); i++) {
        sample_walk walk = {census, profile, side, body.name_hash};
        pv_sample_frame caller;
        for (size_t k = 0; pv_sample_caller_at(profile, i, k, &caller); k++)
            if (!mention(&walk, caller.name_hash)) return false;
        if (!enrol_body(&walk, &body, false)) return false;
    }
    return true;
}

/* ---- Both ---- */

bool pv_take_name_census(pv_context *ctx, const pv_comparison *compared, pv_name_census *census) {
    pv_family family = pv_profile_family(compared->profile[PV_BASE]);
    *census = (pv_name_census){.ctx = ctx, .family = family, .names = pv_names_new(ctx)};
    census->names.borrows = true;
    if (family != pv_profile_family(compared->profile[PV_NEW])) return true;
    /* Records have no names but their own, so without a loss and a gain there is nothing to pair. */
    if (family == PV_INSTR && !(pv_change_count(compared, PV_LOST) && pv_change_count(compared, PV_GAINED)))
        return true;
    for (size_t side = 0; side < PV_SIDES; side++) {
        const pv_profile *profile = compared->profile[side];
        if (!enrol_records(census, profile, side) || !enrol_samples(census, profile, side)) return false;
        if (family == PV_INSTR) mark_unmatched(census, compared, side);
    }
    return true;
}

void pv_name_census_release(pv_name_census *census) {
    PV_VEC_FREE(census->ctx, &census->facts);
    pv_names_free(&census->names);
}

const pv_name_facts *pv_facts_of_change(const pv_name_census *census, const pv_change *change) {
    pv_sample_body body;
    bool is_body = !change->inlined && pv_sample_function_at(change->profile, change->index, &body);
    uint32_t id = pv_names_find(&census->names, is_body ? body.name_hash : change->name_hash);
    if (id == PV_NO_ID) return NULL;
    return &census->facts.items[change->kind == PV_GAINED ? census->facts.items[id].stem : id];
}
