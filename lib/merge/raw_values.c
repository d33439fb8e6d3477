/* Each run can load the binary elsewhere, so its targets are moved to where the first run had them. */
#include "core/sort.h"
#include "formats/instr_shared/value_data.h"
#include "merge/raw.h"

/* A run's functions and vtables by rising address, with their record numbers. */
typedef struct relocation {
    const pv_raw_frame *from, *to;
    pv_keyed *starts[PV_VALUE_KINDS];
    size_t count[PV_VALUE_KINDS];
} relocation;

/* A range that starts at 0 is unknown. */
static pv_address_range range_of(const pv_raw_frame *frame, pv_value_kind kind, size_t index) {
    if (kind == PV_CALL_TARGET)
        return (pv_address_range){.start = pv_raw_peek_field(frame, index, D_FUNCTION_PTR), .size = 1};
    const pv_cur *vtables = &frame->sections[S_VTABLES];
    uint64_t at = ((uint64_t)index * frame->shape.vtable_size) + 8;
    pv_address_range range = {0};
    bool whole = pv_peek(vtables, at, frame->shape.pointer_size, &range.start) &&
                 pv_peek(vtables, at + frame->shape.pointer_size, 4, &range.size);
    return whole && range.size ? range : (pv_address_range){0};
}

static bool list_starts(relocation *table, pv_value_kind kind, uint64_t records) {
    pv_parse *ps = table->from->start.ps;
    pv_keyed *starts = table->starts[kind] = pv_arena_alloc(&ps->scratch, records, sizeof *starts);
    if (!starts) return false;
    for (size_t i = 0; i < records; i++) {
        uint64_t start = range_of(table->from, kind, i).start;
        if (start) starts[table->count[kind]++] = (pv_keyed){start, (uint32_t)i};
    }
    return pv_sort_keyed(ps->ctx, starts, table->count[kind]);
}

/* A target outside the module becomes 0, since its address could be a function's in the first run. */
static uint64_t relocate(const void *user, pv_value_kind kind, uint64_t address) {
    const relocation *table = user;
    const pv_keyed *starts = table->starts[kind];
    const pv_keyed *nearest = NULL;
    for (size_t left = table->count[kind]; left > 0; left /= 2) {
        if (starts[left / 2].key > address) continue;
        nearest = &starts[left / 2];
        starts = nearest + 1;
        left--;
    }
    if (!nearest) return 0;
    pv_address_range target = range_of(table->to, kind, nearest->index);
    uint64_t distance = address - nearest->key;
    return target.start && distance < target.size ? target.start + distance : 0;
}

static bool make_empty_sites(pv_raw_sites *sites, pv_arena *arena) {
    sites->record = (pv_record){.counters = pv_arena_zeroed(arena, 1, sizeof(uint64_t)), .counter_count = 1};
    pv_extras *extras = sites->record.counters ? pv_own_extras(arena, &sites->record) : NULL;
    for (int kind = 0; extras && kind < PV_VALUE_KINDS; kind++) {
        if (sites->count[kind] == 0) continue;
        extras->site_count[kind] = sites->count[kind];
        extras->sites[kind] = pv_arena_zeroed(arena, sites->count[kind], sizeof(pv_site));
        if (!extras->sites[kind]) return false;
    }
    return extras != NULL;
}

bool pv_raw_begin_values(pv_raw_module *module, pv_arena *arena) {
    const pv_raw_frame *frame = &module->first.frame;
    pv_raw_sites sites = {0};
    size_t count = 0;
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++) count += pv_raw_peek_sites(frame, i, sites.count);
    module->sites = pv_arena_alloc(arena, count, sizeof sites);
    for (size_t i = 0; module->sites && i < frame->header[H_NUM_DATA]; i++) {
        if (!pv_raw_peek_sites(frame, i, sites.count)) continue;
        if (!make_empty_sites(&sites, arena)) return false;
        module->sites[module->records_with_sites++] = sites;
    }
    return module->sites != NULL;
}

static bool add_blocks(pv_raw_module *module, pv_arena *arena, const pv_raw_run *run, uint64_t weight) {
    const pv_raw_frame *frame = &run->frame;
    relocation table = {.from = frame, .to = &module->first.frame};
    if (!list_starts(&table, PV_CALL_TARGET, frame->header[H_NUM_DATA]) ||
        !list_starts(&table, PV_VTABLE, frame->header[H_NUM_VTABLES]))
        return false;
    pv_value_map map = {relocate, &table};
    pv_cur values = run->values;
    unsigned met = 0;
    for (pv_raw_sites *sites = module->sites; sites < module->sites + module->records_with_sites; sites++) {
        if (pv_pass_empty_value_block(&values, sites->count)) continue;
        uint64_t no_count = 0;
        pv_record record = {.counters = &no_count, .counter_count = 1};
        if (!pv_read_value_block(&values, frame->shape.row->value_kinds, &map, &values.ps->scratch, &record) ||
            !pv_record_add(arena, &sites->record, &record, weight, &met))
            return false;
    }
    module->value_overflow |= (met & PV_OVERFLOWED) != 0;
    return true;
}

bool pv_raw_add_values(pv_raw_module *module, pv_arena *arena, const pv_raw_run *run, uint64_t weight) {
    if (pv_at_end(&run->values)) return true;
    pv_context *ctx = arena->ctx;
    /* Validation has made the findings about these values already. Only memory can run out here. */
    pv_hush hush = pv_hush_begin(ctx);
    bool ok = add_blocks(module, arena, run, weight);
    pv_hush_end(ctx, &hush);
    return ok || pv_refuse(ctx, ctx->status == PV_NO_MEMORY ? PV_R_OUT_OF_MEMORY : PV_R_LIMIT, PV_NO_NAME,
                           "the value data cannot be added within the limits on memory");
}

static uint32_t largest_site(const pv_raw_module *module) {
    uint64_t largest = 0;
    for (size_t i = 0; i < module->records_with_sites; i++) {
        const pv_extras *extras = module->sites[i].record.extras;
        for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
            for (uint32_t j = 0; j < extras->site_count[kind]; j++)
                largest = pv_max(largest, extras->sites[kind][j].count);
    }
    return (uint32_t)largest;
}

/* Blocks are written even if no run had any, as in Linux's continuous mode: LLVM takes a file without them for a cut
 * one. */
bool pv_raw_put_values(pv_out *out, const pv_raw_module *module) {
    pv_plan plan = {.holds = {.value_kinds = PV_VALUE_KINDS, .site_values = PV_MOST_SITE_VALUES},
                    .scratch = pv_arena_new(out->ctx)};
    uint32_t largest = largest_site(module);
    if (largest > PV_MOST_SITE_VALUES)
        pv_note(out->ctx, PV_R_LOST_DATA, PV_NO_PLACE, PV_NO_NAME,
                "a raw file cannot hold the values beyond the %d most frequent of a site (one has %" PRIu32
                "); left out",
                PV_MOST_SITE_VALUES, largest);
    plan.ranked = (const pv_value **)pv_arena_alloc(&plan.scratch, largest, sizeof *plan.ranked);
    for (size_t i = 0; plan.ranked && i < module->records_with_sites; i++)
        pv_put_value_block(out, &plan, &module->sites[i].record, NULL);
    bool ok = plan.ranked != NULL;
    pv_plan_end(&plan);
    return ok;
}
