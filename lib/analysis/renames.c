#include "analysis/renames.h"

#include "analysis/pair_names.h"
#include "analysis/policy_message.h"
#include "core/saturate.h"

/* ---- The pairs ---- */

static bool code_differs(const pv_name_use *base, const pv_name_use *current) {
    return base->code && current->code && base->code != current->code;
}

static bool add_pair(pv_found_renames *found, const pv_comparison *compared, uint32_t base_id) {
    const pv_name_facts *facts = found->census.facts.items;
    const uint32_t id[PV_SIDES] = {base_id, facts[base_id].partner};
    pv_renamed pair = {.reason = facts[base_id].reason};
    pair.edited = code_differs(&facts[base_id].on[PV_BASE], &facts[id[PV_NEW]].on[PV_NEW]);
    for (size_t side = 0; side < PV_SIDES; side++) {
        const pv_name *name = pv_name_at(&found->census.names, id[side]);
        const pv_name_use *use = &facts[id[side]].on[side];
        pv_guid_text room;
        pair.name[side] = pv_spell_name(name, &room);
        if (!name->text.data)
            pair.name[side].data = pv_arena_copy(&found->arena, pair.name[side].data, pair.name[side].size, 1);
        if (!pair.name[side].data) return false;
        pair.name_hash[side] = name->hash;
        pair.hash[side] = use->hash;
        pair.count[side] = use->count;
        pair.share[side] = pv_percent((double)use->count, (double)compared->total[side]);
    }
    return PV_PUSH(found->arena.ctx, &found->pairs, pair);
}

static int heaviest_first(const void *left, const void *right) {
    const pv_renamed *a = left;
    const pv_renamed *b = right;
    int order = pv_order(b->count[PV_BASE], a->count[PV_BASE]);
    return order ? order : pv_order(a->name_hash[PV_BASE], b->name_hash[PV_BASE]);
}

/* ---- What they mend ---- */

/* The samples of a body, and of what is inlined in it, that would still be stale under the new names. */
static uint64_t samples_left_stale(const pv_name_census *census, const pv_profile *base, const pv_sample_body *body) {
    uint32_t id = pv_names_find(&census->names, body->name_hash);
    const pv_name_facts *facts = &census->facts.items[id];
    const pv_name_use *now = &census->facts.items[facts->partner == PV_NO_ID ? id : facts->partner].on[PV_NEW];
    if (!now->present || code_differs(&(pv_name_use){.code = body->checksum}, now)) return body->total;
    uint64_t stale = 0;
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(base, body, i, &callee); i++)
        stale = pv_add_sat(stale, samples_left_stale(census, base, &callee));
    return pv_min(stale, body->total);
}

static bool record_applies(const pv_comparison *compared, size_t index, uint64_t new_name_hash) {
    pv_instr_function base;
    pv_instr_function current;
    size_t found;
    return pv_instr_function_at(compared->profile[PV_BASE], index, &base) &&
           pv_instr_function_find(compared->profile[PV_NEW], new_name_hash, base.hash, &found) &&
           pv_instr_function_at(compared->profile[PV_NEW], found, &current) &&
           base.counter_count == current.counter_count;
}

static uint64_t mended_part(const pv_name_census *census, const pv_comparison *compared, const pv_change *lost) {
    const pv_name_facts *facts = pv_facts_of_change(census, lost);
    if (!facts || facts->partner == PV_NO_ID) return 0;
    uint64_t count = lost->count[PV_BASE];
    const pv_profile *base = compared->profile[PV_BASE];
    pv_sample_body body;
    if (lost->inlined)
        return code_differs(&facts->on[PV_BASE], &census->facts.items[facts->partner].on[PV_NEW]) ? 0 : count;
    if (pv_sample_function_at(base, lost->index, &body))
        return count - pv_min(count, samples_left_stale(census, base, &body));
    return record_applies(compared, lost->index, pv_name_at(&census->names, facts->partner)->hash) ? count : 0;
}

static void add_up_mended(pv_found_renames *found, const pv_comparison *compared) {
    uint64_t mended = 0;
    const pv_change *lost;
    for (size_t i = 0; (lost = pv_change_at(compared, PV_LOST, i)); i++)
        if (!lost->still_sampled) mended = pv_add_sat(mended, mended_part(&found->census, compared, lost));
    found->figures.mended_count = pv_min(mended, compared->stale_count);
    uint64_t left = compared->stale_count - found->figures.mended_count;
    found->figures.stale_after = pv_percent((double)left, (double)compared->total[PV_BASE]);
}

bool pv_recognise_renames(pv_context *ctx, const pv_comparison *compared, pv_found_renames *found) {
    *found = (pv_found_renames){.arena = pv_arena_new(ctx)};
    uint64_t input_size =
        pv_add_sat(pv_profile_input_size(compared->profile[PV_BASE]), pv_profile_input_size(compared->profile[PV_NEW]));
    if (!pv_take_name_census(ctx, compared, &found->census) ||
        !pv_pair_names(&found->census, input_size, &found->figures.too_costly))
        return false;
    for (uint32_t id = 0; id < found->census.facts.count; id++) {
        const pv_name_facts *facts = &found->census.facts.items[id];
        if (facts->partner != PV_NO_ID && facts->on[PV_BASE].present && !add_pair(found, compared, id)) return false;
    }
    pv_sort(found->pairs.items, found->pairs.count, sizeof(pv_renamed), heaviest_first);
    found->figures.count = found->pairs.count;
    add_up_mended(found, compared);
    return true;
}

void pv_found_renames_release(pv_found_renames *found) {
    PV_VEC_FREE(found->arena.ctx, &found->pairs);
    pv_name_census_release(&found->census);
    pv_arena_free(&found->arena);
}

void pv_say_staleness_remedy(pv_out *message, const pv_comparison *compared, const char *base_name,
                             double allowed_percent) {
    if ((pv_stages_of(compared->profile[PV_BASE]) ^ pv_stages_of(compared->profile[PV_NEW])) == PV_BOTH_STAGES) {
        pv_say(message, ". The two are of different stages of context-sensitive PGO, which differ even if the "
                        "sources do not; check a profile of the baseline's stage");
        return;
    }
    pv_found_renames found;
    if (!pv_recognise_renames(message->ctx, compared, &found)) message->failed = true;
    const pv_renames *renames = &found.figures;
    bool mends =
        renames->mended_count && !pv_is_stale(&(pv_comparison){.stale = renames->stale_after}, allowed_percent);
    pv_say(message, ". A compiler ignores those counts");
    if (renames->mended_count)
        pv_say(message, ". %zu function%s renamed or moved, and under the new names %s%s would be stale",
               renames->count, renames->count == 1 ? " was" : "s were", mends ? "" : "still ",
               pv_spell_percent(renames->stale_after).text);
    if (mends) pv_say(message, "; a remapping would mend %s", base_name);
    else pv_say(message, "; replace %s with a profile of the current sources", base_name);
    pv_found_renames_release(&found);
}
