#include "transform/regroup.h"

#include "model/sample_sum.h"

pv_regrouping pv_regroup_begin(pv_sample *sample) {
    pv_regrouping groups = {.sample = sample, .scratch = pv_arena_new(pv_sample_context(sample))};
    pv_sample_init(&groups.result, pv_sample_context(sample));
    return groups;
}

bool pv_regroup_add(pv_regrouping *groups, pv_sample_key key, const pv_body *body, uint64_t head) {
    pv_context *ctx = groups->scratch.ctx;
    if (groups->members.count == UINT32_MAX)
        return pv_refuse(ctx, PV_R_LIMIT, PV_NO_NAME, "more than 2^32 functions and callees (a fixed limit)");
    uint32_t group = pv_sample_find(&groups->result, key);
    if (group == PV_NO_ID) {
        group = (uint32_t)groups->result.functions.count;
        pv_sample_function blank = {
            .body = {.name = key.name}, .callers = key.callers, .caller_count = key.caller_count};
        if (!pv_sample_add(&groups->result, blank)) return false;
    }
    return PV_PUSH(ctx, &groups->members, (pv_member){body, head, group, PV_NO_ID});
}

static pv_string spelled(const pv_sample *sample, uint32_t name, pv_guid_text *room) {
    return pv_spell_name(pv_name_at(&sample->names, name), room);
}

/* Returns the first member of each group. */
static const uint32_t *chain_members(pv_regrouping *groups) {
    uint32_t *first = pv_arena_alloc(&groups->scratch, groups->result.functions.count, sizeof *first);
    if (!first) return NULL;
    for (size_t group = 0; group < groups->result.functions.count; group++) first[group] = PV_NO_ID;
    for (size_t i = groups->members.count; i-- > 0;) {
        pv_member *member = &groups->members.items[i];
        member->next = first[member->group];
        first[member->group] = (uint32_t)i;
    }
    return first;
}

static bool sum_groups(pv_regrouping *groups, pv_adder *adder, const char *cause) {
    pv_context *ctx = groups->scratch.ctx;
    const uint32_t *first = chain_members(groups);
    if (!first) return false;

    uint32_t overflowed = PV_NO_ID;
    for (size_t group = 0; group < groups->result.functions.count; group++) {
        pv_sample_function *sum = &groups->result.functions.items[group];
        uint64_t checksum = 0;
        for (uint32_t i = first[group]; i != PV_NO_ID; i = groups->members.items[i].next) {
            const pv_member *member = &groups->members.items[i];
            if (pv_checksum_joins(&checksum, member->body) || groups->adds_conflicts)
                sum->head = pv_add_weighted(sum->head, member->head, 1, &adder->overflow);
            if (!pv_add_part(adder, member->body)) return false;
        }
        if (!pv_sum_parts(adder, &sum->body)) return false;
        if (adder->overflow && overflowed == PV_NO_ID) overflowed = sum->body.name;
    }

    pv_guid_text room;
    if (adder->conflicts)
        pv_report(ctx, PV_R_CHECKSUM_CONFLICT, spelled(groups->sample, adder->first_conflict, &room),
                  "%s %" PRIu64 " record%s whose checksum differs from that of the one met through %s; are they "
                  "from different builds?",
                  groups->adds_conflicts ? "added up" : "skipped", adder->conflicts, pv_plural(adder->conflicts),
                  cause);
    if (adder->overflow)
        pv_report(ctx, PV_R_OVERFLOW, spelled(groups->sample, overflowed, &room),
                  "counts that meet through %s add up past 2^64-1, and stop there", cause);
    return true;
}

static void swap_functions(pv_sample *a, pv_sample *b) {
    pv_sample old = *a;
    a->arena = b->arena;
    a->functions = b->functions;
    a->by_key = b->by_key;
    a->symbols = b->symbols;
    b->arena = old.arena;
    b->functions = old.functions;
    b->by_key = old.by_key;
    b->symbols = old.symbols;
}

bool pv_regroup_end(pv_regrouping *groups, bool ok, const char *cause) {
    pv_sample *sample = groups->sample;
    pv_adder adder = {.arena = &groups->result.arena, .first_wins = true, .skips_conflicts = !groups->adds_conflicts};
    /* The symbol list is copied, since the old arena that holds it is freed below. */
    ok = ok && sum_groups(groups, &adder, cause) &&
         pv_add_symbols(&groups->result, sample->symbols.items, sample->symbols.count);
    if (ok) swap_functions(sample, &groups->result);
    pv_sample_forget_input(sample);
    pv_adder_free(&adder);
    pv_sample_free(&groups->result);
    PV_VEC_FREE(groups->scratch.ctx, &groups->members);
    pv_arena_free(&groups->scratch);
    return ok;
}
