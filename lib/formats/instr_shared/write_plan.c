#include "formats/instr_shared/write_plan.h"

#include "core/loss.h"
#include "core/parallel.h"
#include "core/str.h"
#include "formats/versions/llvm_releases.h"

const char *pv_value_kind_name(pv_value_kind kind) {
    if (kind == PV_CALL_TARGET) return "indirect call targets";
    return kind == PV_MEMOP_SIZE ? "memop sizes" : "vtable targets";
}

pv_census pv_take_census(const pv_instr *instr) {
    pv_census census = {0};
    for (size_t i = 0; i < instr->records.count; i++) {
        const pv_extras *extras = instr->records.items[i].extras;
        census.marked_warm += instr->records.items[i].counters[0] == PV_MARK_WARM;
        if (!extras) continue;
        census.with_bitmaps[extras->bitmap_encoding] += extras->bitmap_size > 0;
        census.with_uniform_counts += extras->uniform && !extras->uniform_from_bits;
        census.with_uniform_bits += extras->uniform && extras->uniform_from_bits;
        for (int kind = 0; kind < PV_VALUE_KINDS; kind++) {
            census.with_sites[kind] += extras->site_count[kind] > 0;
            for (uint32_t j = 0; j < extras->site_count[kind]; j++)
                census.largest_site = (uint32_t)pv_max(census.largest_site, extras->sites[kind][j].count);
        }
    }
    return census;
}

static void lose_part(const pv_plan *plan, const char *part, uint64_t functions) {
    if (functions)
        pv_lose_data(plan->instr->ctx, plan->options, plan->holds.name, "the %s of %" PRIu64 " function%s", part,
                     functions, pv_plural(functions));
}

static void report_lost_parts(const pv_plan *plan, const pv_census *census) {
    static const char *const bitmap_names[] = {"MC/DC bitmaps", "MC/DC bitmaps (in release 18's encoding)",
                                               "MC/DC bitmaps (in the encoding since release 19)"};
    const pv_capacity *holds = &plan->holds;
    for (pv_value_kind kind = holds->value_kinds; kind < PV_VALUE_KINDS; kind++)
        lose_part(plan, pv_value_kind_name(kind), census->with_sites[kind]);
    for (pv_bitmap_encoding encoding = 0; encoding <= PV_BITMAP_SINCE_19; encoding++)
        if (!pv_holds_bitmaps(holds, encoding))
            lose_part(plan, bitmap_names[holds->bitmaps ? encoding : 0], census->with_bitmaps[encoding]);
    if (!holds->uniform_counts && !holds->uniform_bits)
        lose_part(plan, "uniform counters", census->with_uniform_counts);
    if (!holds->uniform_bits) lose_part(plan, "uniformity bits", census->with_uniform_bits);
    if (census->marked_warm && pv_plan_has_one_mark(plan))
        pv_lose_description(plan->instr->ctx, holds->name, "the warm marks of %" PRIu64 " function%s, which become hot",
                            census->marked_warm, pv_plural(census->marked_warm));
}

static void report_cut_sites(const pv_plan *plan, uint32_t largest_site) {
    const pv_capacity *holds = &plan->holds;
    if (!holds->value_kinds || largest_site <= holds->site_values) return;
    if (holds->site_values == UINT8_MAX)
        pv_note(plan->instr->ctx, PV_R_LOST_DATA, PV_NO_PLACE, PV_NO_NAME,
                "a site keeps only its %d most frequent values, as in LLVM (one has %" PRIu32 ")", UINT8_MAX,
                largest_site);
    else
        pv_lose_data(plan->instr->ctx, plan->options, holds->name,
                     "the values beyond the %" PRIu32 " most frequent of a site (one has %" PRIu32 ")",
                     holds->site_values, largest_site);
}

static void report_lost_sections(const pv_plan *plan) {
    const pv_instr *instr = plan->instr;
    const char *target = plan->holds.name;
    if (instr->traces.count && !(plan->flags & PV_INSTR_TEMPORAL))
        pv_lose_data(instr->ctx, plan->options, target, "%zu temporal trace%s", instr->traces.count,
                     pv_plural(instr->traces.count));
    if (instr->uncorrelated_counters)
        pv_lose_data(instr->ctx, plan->options, target,
                     "the %" PRIu64 " counters of a correlated profile without its binary",
                     instr->uncorrelated_counters);
    if (instr->binary_ids.all.count && !plan->holds.binary_ids)
        pv_note(instr->ctx, PV_R_LOST_DESCRIPTION, PV_NO_PLACE, PV_NO_NAME,
                "%s cannot hold binary IDs (the profile has %zu; indexed for LLVM 16 and later can); left out", target,
                instr->binary_ids.all.count);
    if (instr->vtable_names.all.count && !plan->holds.vtable_names && plan->holds.value_kinds > PV_VTABLE)
        pv_note(instr->ctx, PV_R_LOST_DESCRIPTION, PV_NO_PLACE, PV_NO_NAME, "the vtable names are left out");
    uint64_t lost_flags = instr->flags & ~plan->flags & ~(instr->traces.count ? PV_INSTR_TEMPORAL : 0);
    for (const pv_flag_row *row = pv_flag_rows; row < pv_flag_rows + PV_FLAG_ROWS; row++)
        if (lost_flags & row->bit & ~PV_INSTR_MEMPROF)
            pv_lose_description(instr->ctx, target, "the %s flag", row->name);
}

bool pv_plan_begin(pv_plan *plan, const pv_instr *instr, const pv_write_options *options, pv_capacity holds) {
    if (options->max_site_values) holds.site_values = (uint32_t)pv_min(holds.site_values, options->max_site_values);
    holds.vtable_names &= !options->drop_vtable_names;
    *plan = (pv_plan){.instr = instr,
                      .options = options,
                      .holds = holds,
                      .flags = instr->flags & holds.flags & ~PV_INSTR_MEMPROF,
                      .scratch = pv_arena_new(instr->ctx)};
    pv_census census = pv_take_census(instr);
    report_lost_parts(plan, &census);
    report_cut_sites(plan, census.largest_site);
    report_lost_sections(plan);
    plan->largest_site = census.largest_site;
    uint64_t room = (uint64_t)census.largest_site * pv_lanes(instr->ctx, instr->records.count);
    plan->ranked = (const pv_value **)pv_arena_alloc(&plan->scratch, room, sizeof *plan->ranked);
    plan->defined = plan->ranked ? pv_instr_defined_names(instr, &plan->scratch) : NULL;
    for (size_t id = 0; plan->defined && id < instr->names.all.count; id++) plan->defined_count += plan->defined[id];
    return plan->defined != NULL;
}

void pv_plan_end(pv_plan *plan) { pv_arena_free(&plan->scratch); }

/* Ties keep their order in the site, as in LLVM. */
static int compare_ranks(const void *left, const void *right) {
    const pv_value *a = *(const pv_value *const *)left;
    const pv_value *b = *(const pv_value *const *)right;
    return a->count != b->count ? pv_order(b->count, a->count) : (a > b) - (a < b);
}

const pv_value *const *pv_plan_rank(pv_plan *plan, const pv_site *site) {
    bool few = site->count <= PV_FEW_VALUES;
    for (uint32_t i = 0; i < site->count; i++) {
        uint32_t j = i;
        for (; few && j > 0 && plan->ranked[j - 1]->count < site->values[i].count; j--)
            plan->ranked[j] = plan->ranked[j - 1];
        plan->ranked[j] = &site->values[i];
    }
    if (!few) pv_sort((void *)plan->ranked, site->count, sizeof *plan->ranked, compare_ranks);
    return plan->ranked;
}

pv_keyed *pv_plan_records_by_hash(pv_plan *plan) {
    const pv_instr *instr = plan->instr;
    pv_keyed *order = pv_arena_alloc(&plan->scratch, instr->records.count, sizeof *order);
    if (!order) return NULL;
    for (uint32_t i = 0; i < instr->records.count; i++) order[i] = (pv_keyed){instr->records.items[i].hash, i};
    /* Only the records of one name need this order, and most names have one. */
    return plan->defined_count == instr->records.count || pv_sort_keyed(instr->ctx, order, instr->records.count) ? order
                                                                                                                 : NULL;
}

static pv_string name_of_record(const void *instr, uint32_t index) {
    const pv_instr *self = instr;
    return pv_record_name(self, &self->records.items[index])->text;
}

pv_named_record *pv_plan_records_by_name(pv_plan *plan) {
    const pv_instr *instr = plan->instr;
    size_t count = instr->records.count;
    pv_keyed *order = pv_plan_records_by_hash(plan);
    if (!order || !pv_sort_by_text(instr->ctx, order, count, name_of_record, instr)) return NULL;
    pv_named_record *sorted = pv_arena_alloc(&plan->scratch, count, sizeof *sorted);
    for (size_t i = 0; sorted && i < count; i++)
        sorted[i] = (pv_named_record){name_of_record(instr, order[i].index), &instr->records.items[order[i].index]};
    return sorted;
}
