#include "formats/sample/write_plan.h"

#include "core/loss.h"
#include "core/parallel.h"
#include "formats/sample/builder.h"
#include "formats/sample/constants.h"

#include <stdio.h>

bool pv_check_readers(pv_context *ctx, const pv_write_options *options, const char *format, uint32_t first,
                      uint32_t last) {
    uint32_t release = options->llvm_release;
    return release == 0 || (first <= release && release <= last) ||
           pv_refuse(ctx, PV_R_CANNOT_WRITE, PV_NO_NAME, "LLVM %" PRIu32 " does not read %s; write %s for it", release,
                     format, release < PV_SINCE_EXTBINARY ? "binary or text" : "extbinary");
}

bool pv_refuse_name(const pv_sample_plan *plan, const pv_name *name, const char *why) {
    pv_guid_text room;
    bool needs_newer = plan->view.flags.contexts && !pv_release_has(plan->options, PV_SINCE_CONTEXT_TABLE);
    return pv_refuse(plan->ctx, PV_R_CANNOT_WRITE, pv_spell_name(name, &room),
                     "%s cannot hold this name, which %s; write extbinary%s", plan->target_name, why,
                     needs_newer ? " for LLVM 14 or later" : "");
}

const char *pv_fault_in_frame(const pv_sample_plan *plan, const pv_planned_name *planned) {
    pv_string name = planned->name.text;
    if (!(planned->roles & (PV_AS_FUNCTION | PV_AS_CALLER))) return NULL;
    bool looks_like_caller = (planned->roles & PV_AS_FUNCTION) && pv_ends_in_location(name);
    if (name.size == 0 || pv_str_find(name, PV_FRAME_SEPARATOR) != SIZE_MAX || looks_like_caller)
        return "would not be read as one frame of a context";
    return plan->options->llvm_release && pv_str_has(name, ':') ? "LLVM would cut at its colon in a context" : NULL;
}

static uint64_t sum_of_parts(const pv_body *body) {
    uint64_t sum = 0;
    for (size_t i = 0; i < body->entry_count; i++)
        if (body->entries[i].kind == PV_ENTRY_LINE) sum = pv_add_sat(sum, body->entries[i].count);
    for (size_t i = 0; i < body->callee_count; i++) sum = pv_add_sat(sum, body->callees[i].total);
    return sum;
}

static bool is_wide(pv_location location) { return pv_discriminator_of(location) > UINT16_MAX; }

/* The census of some of the functions, which one thread takes. */
typedef struct district {
    const pv_sample_plan *plan;
    size_t first, end;
    pv_sample_census census;
    uint8_t *roles; /* by name, where it occurs */
} district;

/* Kinds of entry alternate at random, so this looks their roles up and does not branch on them. */
static void count_entries(district *part, const pv_body *body) {
    uint8_t *roles = part->roles;
    const uint8_t role_of[] = {[PV_ENTRY_LINE] = 0,
                               [PV_ENTRY_TARGET] = PV_AS_TARGET,
                               [PV_ENTRY_VTABLE] = part->plan->target.vtables ? PV_AS_VTABLE : 0};
    uint64_t vtable_counts = 0;
    uint64_t wide_lines = 0;
    for (size_t i = 0; i < body->entry_count; i++) {
        pv_entry entry = body->entries[i];
        vtable_counts += entry.kind == PV_ENTRY_VTABLE;
        wide_lines += is_wide(entry.location) && entry.kind == PV_ENTRY_LINE;
        roles[entry.name] |= role_of[entry.kind];
    }
    part->census.vtable_counts += vtable_counts;
    part->census.wide_discriminators += wide_lines;
}

static void count_body(district *part, const pv_body *body) {
    pv_sample_census *census = &part->census;
    census->attributed += body->attributes != 0;
    census->should_inline |= (body->attributes & PV_SHOULD_BE_INLINED) != 0;
    if (!part->plan->target.totals) census->odd_totals += sum_of_parts(body) != body->total;
    count_entries(part, body);
    for (size_t i = 0; i < body->callee_count; i++) {
        const pv_body *callee = &body->callees[i];
        part->roles[callee->name] |= PV_AS_CALLEE;
        census->wide_discriminators += is_wide(callee->location);
        census->described_callees += callee->checksum || callee->attributes;
        count_body(part, callee);
    }
}

static void count_districts(void *user, size_t from, size_t to) {
    for (district *all = user; from < to; from++) {
        district part = all[from]; /* a copy, since neighbours share a cache line */
        const pv_sample *view = &part.plan->view;
        for (size_t i = part.first; i < part.end; i++) {
            const pv_sample_function *function = &view->functions.items[i];
            pv_prefetch_functions_after(view, i);
            part.roles[function->body.name] |= PV_AS_FUNCTION;
            for (size_t k = 0; k < function->caller_count; k++) part.roles[function->callers[k].name] |= PV_AS_CALLER;
            count_body(&part, &function->body);
        }
        all[from] = part;
    }
}

static void add_district(pv_sample_plan *plan, uint8_t *roles, const district *part) {
    pv_sample_census *census = &plan->census;
    census->vtable_counts += part->census.vtable_counts;
    census->wide_discriminators += part->census.wide_discriminators;
    census->odd_totals += part->census.odd_totals;
    census->attributed += part->census.attributed;
    census->described_callees += part->census.described_callees;
    census->should_inline |= part->census.should_inline;
    const uint8_t *found = part->roles;
    if (found == roles) return;
    for (size_t id = 0, count = plan->view.names.all.count; id < count; id++) roles[id] |= found[id];
}

/* Counts what the functions use. Returns for each name where it occurs, or NULL. */
static uint8_t *count_functions(pv_sample_plan *plan) {
    enum { MOST_DISTRICTS = 4, FEWEST_SHARED_FUNCTIONS = 256 };
    district parts[MOST_DISTRICTS];
    size_t functions = plan->view.functions.count;
    size_t count = pv_can_share(plan->ctx) && functions >= FEWEST_SHARED_FUNCTIONS ? MOST_DISTRICTS : 1;
    for (size_t i = 0; i < count; i++) {
        parts[i] = (district){.plan = plan, .first = functions * i / count, .end = functions * (i + 1) / count};
        parts[i].roles = pv_arena_zeroed(&plan->arena, plan->view.names.all.count, sizeof *parts[i].roles);
        if (!parts[i].roles) return NULL;
    }
    pv_in_slices(plan->ctx, count, 1, count_districts, parts);
    for (size_t i = 0; i < count; i++) add_district(plan, parts->roles, &parts[i]);
    return parts->roles;
}

static void count_names(pv_sample_plan *plan, const uint8_t *roles) {
    const pv_sample *view = &plan->view;
    pv_sample_census *census = &plan->census;
    for (size_t id = 0; id < view->names.all.count; id++) {
        if (!roles[id]) continue;
        pv_string text = view->names.all.items[id].text;
        census->guids += !text.data;
        census->names += text.data != NULL;
        census->unique_suffixes = census->unique_suffixes || pv_str_find(text, PV_UNIQUE_SUFFIX) != SIZE_MAX;
    }
    census->unique_suffixes |= census->guids > 0 && view->flags.unique_suffixes;
}

/* Gives the view an array of functions that it may change. */
static bool own_functions(pv_sample_plan *plan) {
    pv_sample *view = &plan->view;
    view->functions.items =
        pv_arena_copy(&plan->arena, view->functions.items, view->functions.count, sizeof(pv_sample_function));
    return view->functions.items != NULL;
}

static bool add_to_view(void *user, const pv_sample_function *function) {
    pv_sample *view = user;
    view->functions.items[view->functions.count++] = *function;
    return true;
}

static bool finish_sums(pv_sample_plan *plan, pv_adder *adder, bool ok) {
    if (adder->overflow)
        pv_report(plan->ctx, PV_R_OVERFLOW, PV_NO_NAME, "counts that meet in %s add up past 2^64-1, and stop there",
                  plan->target_name);
    pv_adder_free(adder);
    return ok;
}

/* For a format without contexts: adds up all contexts that end in the same function. */
static bool drop_contexts(pv_sample_plan *plan, const pv_sample *sample) {
    size_t count = sample->functions.count;
    plan->view.flags.contexts = false;
    if (count == 0) return true;
    pv_lose_data(plan->ctx, plan->options, plan->target_name,
                 "the callers in %zu context%s, whose samples add up by function without them", count,
                 pv_plural(count));
    if (!own_functions(plan)) return false;
    plan->view.functions.count = 0;
    pv_adder adder = {.arena = &plan->arena};
    return finish_sums(plan, &adder, pv_sum_contexts(sample, &adder, true, add_to_view, &plan->view));
}

/* For gcov, whose discriminators have 16 bits: clears the others, and adds up the lines that then coincide. */
static bool narrow_discriminators(pv_sample_plan *plan) {
    pv_lose_data(plan->ctx, plan->options, plan->target_name, "the bits above 16 in %" PRIu64 " discriminator%s",
                 plan->census.wide_discriminators, pv_plural(plan->census.wide_discriminators));
    pv_adder adder = {.arena = &plan->arena};
    bool ok = own_functions(plan);
    for (size_t i = 0; ok && i < plan->view.functions.count; i++) {
        pv_body *body = &plan->view.functions.items[i].body;
        /* The body belongs to the caller's profile. Adding it up alone makes a copy that we may change. */
        ok = pv_add_part(&adder, body) && pv_sum_parts(&adder, body) && pv_mask_body(&adder, body, 16);
    }
    return finish_sums(plan, &adder, ok);
}

static void report_lost_data(pv_sample_plan *plan) {
    const pv_sample_census *census = &plan->census;
    const pv_sample_target *target = &plan->target;
    pv_sample_traits *flags = &plan->view.flags;
    if (flags->probes && !target->probes && plan->view.functions.count > 0)
        pv_lose_data(plan->ctx, plan->options, plan->target_name,
                     "probe checksums, without which a compiler takes the probe numbers for lines");
    flags->probes &= target->probes;
    if (census->vtable_counts > 0 && !target->vtables)
        pv_lose_data(plan->ctx, plan->options,
                     plan->options->drop_vtable_counts ? "extbinary with vtable counts turned off" : plan->target_name,
                     "%" PRIu64 " vtable count%s", census->vtable_counts, pv_plural(census->vtable_counts));
    if (census->guids > 0 && !target->guids)
        pv_lose_data(plan->ctx, plan->options, plan->target_name,
                     "the meaning of %" PRIu64 " GUID%s (a compiler matches no function to a decimal name)",
                     census->guids, pv_plural(census->guids));
}

/* Reports "`part` of 3 `owner`s", if there are any. */
static void lose_part_of(const pv_sample_plan *plan, const char *part, uint64_t count, const char *owner) {
    if (count == 0) return;
    pv_lose_description(plan->ctx, plan->target_name, "%s of %" PRIu64 " %s%s", part, count, owner, pv_plural(count));
}

static void report_lost_parts(const pv_sample_plan *plan) {
    const pv_sample_census *census = &plan->census;
    const pv_sample_target *target = &plan->target;
    if (!target->attributes) lose_part_of(plan, "the attributes", census->attributed, "function");
    if (!target->callee_metadata && (target->probes || target->attributes))
        lose_part_of(plan, "the checksums and attributes", census->described_callees, "inlined callee");
    if (!target->totals)
        lose_part_of(plan, "the totals (it takes the sum of the lines)", census->odd_totals, "function");
    if (plan->hashed && !target->hashes_names)
        lose_part_of(plan, "names beside GUIDs that have none, and so the spelling", census->names, "name");
    if (!target->symbols) lose_part_of(plan, "the symbol list", plan->view.symbols.count, "name");
}

static void lose_flag(const pv_sample_plan *plan, const char *flag) {
    pv_lose_description(plan->ctx, plan->target_name, "%s", flag);
}

static void report_lost_flags(const pv_sample_plan *plan) {
    const pv_sample_census *census = &plan->census;
    const pv_sample_target *target = &plan->target;
    pv_sample_traits flags = plan->view.flags;
    /* The option is for extbinary, the one format with a symbol list. */
    bool partial = flags.partial || (target->symbols && plan->options->partial);
    if (partial && !target->partial_flag) lose_flag(plan, "the partial flag");
    if (flags.fs_discriminators && !target->fs_flag) lose_flag(plan, "the flag for flow-sensitive discriminators");

    /* A reader sets this flag again when it meets the attribute. */
    bool attributes_tell = target->attributes && census->should_inline;
    if (flags.pre_inlined && !target->pre_inlined_flag && !attributes_tell) lose_flag(plan, "the pre-inlined flag");

    /* A name shows its suffix, but a GUID does not. */
    bool writes_guids = plan->hashed || census->guids > 0;
    if (census->unique_suffixes && writes_guids && !target->unique_flag)
        lose_flag(plan, "the flag for GUIDs of names with a .__uniq. suffix");
}

bool pv_sample_plan_make(pv_sample_plan *plan, const pv_sample *sample, const pv_write_options *options,
                         pv_sample_target target) {
    pv_context *ctx = pv_sample_context(sample);
    *plan =
        (pv_sample_plan){.ctx = ctx, .options = options, .target = target, .arena = pv_arena_new(ctx), .view = *sample};
    if (options->llvm_release == 0) snprintf(plan->target_name, sizeof plan->target_name, "%s", target.format);
    else
        snprintf(plan->target_name, sizeof plan->target_name, "%s for LLVM %" PRIu32, target.format,
                 options->llvm_release);
    if (sample->flags.contexts && !target.contexts && !drop_contexts(plan, sample)) return false;

    uint8_t *roles = count_functions(plan);
    if (!roles) return false;
    count_names(plan, roles);
    plan->hashed = target.hashes_names || (target.guid_tables && plan->census.guids > 0);
    if (target.narrow_discriminators && plan->census.wide_discriminators > 0 && !narrow_discriminators(plan))
        return false;
    report_lost_data(plan);
    if (ctx->status != PV_OK) return false;
    report_lost_parts(plan);
    report_lost_flags(plan);
    return pv_plan_order(plan, roles);
}

void pv_sample_plan_free(pv_sample_plan *plan) {
    PV_VEC_FREE(plan->ctx, &plan->sorted);
    pv_arena_free(&plan->arena);
}
