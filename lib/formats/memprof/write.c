/* Writes the section. Its header and the file's hold offsets, so all sizes are worked out first. */
#include "core/loss.h"
#include "core/parallel.h"
#include "formats/memprof/data_accesses.h"
#include "formats/memprof/hash_table.h"
#include "formats/memprof/radix_array.h"
#include "model/memprof_summary.h"

#include <stdatomic.h>
#include <stdio.h>

/* ---- The items of the three tables. ---- */

/* Any distinct IDs will do. Scattered ones have the merit that a damaged one is not that of a neighbour. */
static uint64_t id_of(uint32_t number) { return pv_hash_more(1, (uint64_t)number << 1); }

static uint64_t frame_size(const pv_mem_plan *plan, uint32_t number) {
    (void)plan;
    (void)number;
    return PV_MEM_FRAME_SIZE;
}

static void put_frame(pv_out *out, const pv_mem_plan *plan, uint32_t number) {
    const pv_memprof_frame *frame = &plan->memprof->frames.items[plan->frames.items[number]];
    pv_put_u64(out, frame->guid);
    pv_put_u32(out, frame->line_offset);
    pv_put_u32(out, frame->column);
    pv_put_uint(out, 1, frame->inlined);
}

static void put_frame_ids(pv_out *out, const pv_mem_plan *plan, pv_memprof_stack stack) {
    for (size_t level = 0; level < stack.depth; level++)
        pv_put_u64(out, id_of(plan->frame_numbers[stack.frames[level]]));
}

static uint64_t stack_size(const pv_mem_plan *plan, uint32_t number) {
    return 8 * (uint64_t)plan->memprof->stacks.items[plan->stacks.items[number]].depth;
}

static void put_stack(pv_out *out, const pv_mem_plan *plan, uint32_t number) {
    put_frame_ids(out, plan, plan->memprof->stacks.items[plan->stacks.items[number]]);
}

static uint64_t reference_size(const pv_mem_plan *plan, uint32_t stack) {
    if (plan->target.row->stacks == M_FRAME_IDS) return 8 * (1 + (uint64_t)plan->memprof->stacks.items[stack].depth);
    return plan->target.row->stacks == M_STACK_ID ? 8 : 4;
}

static void put_reference(pv_out *out, const pv_mem_plan *plan, uint32_t stack) {
    switch (plan->target.row->stacks) {
    case M_FRAME_IDS:
        pv_put_u64(out, plan->memprof->stacks.items[stack].depth);
        put_frame_ids(out, plan, plan->memprof->stacks.items[stack]);
        break;
    case M_STACK_ID: pv_put_u64(out, id_of(plan->stack_numbers[stack])); break;
    case M_RADIX_INDEX: pv_put_u32(out, plan->stack_numbers[stack]); break;
    }
}

static uint64_t record_size(const pv_mem_plan *plan, uint32_t index) {
    const pv_mem_record *record = &plan->memprof->records.items[index];
    uint64_t size = 16 + ((uint64_t)record->allocations.count * pv_mem_fields_size(plan->target.fields));
    for (size_t i = 0; i < record->allocations.count; i++)
        size += reference_size(plan, record->allocations.items[i].stack);
    for (size_t i = 0; i < record->call_sites.count; i++) {
        const pv_mem_call_site *site = &record->call_sites.items[i];
        size += reference_size(plan, site->stack) +
                (plan->target.row->callees ? 8 * (1 + (uint64_t)site->callees.count) : 0);
    }
    return size;
}

static void put_record(pv_out *out, const pv_mem_plan *plan, uint32_t index) {
    const pv_mem_record *record = &plan->memprof->records.items[index];
    pv_put_u64(out, record->allocations.count);
    for (size_t i = 0; i < record->allocations.count && !out->failed; i++) {
        pv_mem_prefetch_block(record, i);
        put_reference(out, plan, record->allocations.items[i].stack);
        pv_mem_put_block(out, record->allocations.items[i].block, plan->target.fields);
    }
    pv_put_u64(out, record->call_sites.count);
    for (size_t i = 0; i < record->call_sites.count && !out->failed; i++) {
        const pv_mem_call_site *site = &record->call_sites.items[i];
        put_reference(out, plan, site->stack);
        if (!plan->target.row->callees) continue;
        pv_put_u64(out, site->callees.count);
        for (size_t k = 0; k < site->callees.count; k++) pv_put_u64(out, site->callees.items[k]);
    }
}

static const pv_mem_item_writer record_items = {true, record_size, put_record};
static const pv_mem_item_writer frame_items = {true, frame_size, put_frame};
static const pv_mem_item_writer stack_items = {false, stack_size, put_stack};

/* ---- The plan ---- */

static void report_lost_fields(const pv_mem_plan *plan, const pv_write_options *options, const char *target) {
    const uint64_t of_histograms = PV_MEM_BIT(PV_MEM_ACCESS_HISTOGRAM_SIZE) | PV_MEM_BIT(PV_MEM_ACCESS_HISTOGRAM);
    const pv_memprof *memprof = plan->memprof;
    bool wants_few = options->memprof_hint_fields && !options->memprof_full_schema;
    uint64_t lost = memprof->fields & (wants_few ? PV_MEM_HINT_FIELDS : ~of_histograms) & ~plan->target.fields;
    if (lost)
        pv_lose_data(memprof->ctx, options, target, "%s and the other densities, which LLVM 15 does not know",
                     pv_memprof_field_name((pv_memprof_field)__builtin_ctzll(lost)));
}

#define DENSITY PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY)

/* Clang does since 17. With no release named, version 0 without that field is meant for clang 15. */
static bool is_judged_by_density(pv_mem_target target, uint32_t release) {
    return release ? release >= 17 : target.row->version > 0 || (target.fields & DENSITY);
}

/* A missing density reads as 0, whether or not the schema lists it, and 0 says that nothing was accessed. */
static bool turns_cold(const pv_mem_block *block) { return !(block->fields & DENSITY) && pv_mem_block_is_cold(block); }

/* Clang 16 judges by other fields than its successors, and with those at 0 takes nothing as cold. */
static bool turns_warm(const pv_mem_block *block, uint32_t release) {
    const uint64_t judged_by = PV_MEM_BIT(PV_MEM_MIN_SIZE) | PV_MEM_BIT(PV_MEM_MIN_LIFETIME);
    return release == 16 && (judged_by & ~(uint64_t)block->fields) && pv_mem_block_is_cold(block);
}

/* What the sites have that a target may lose. */
typedef struct site_census {
    const pv_memprof *memprof;
    uint32_t release;
    atomic_size_t with_callees;
    atomic_bool has_histograms, some_turn_cold, some_turn_warm;
} site_census;

static void count_sites(void *user, size_t from, size_t to) {
    site_census *census = user;
    size_t with_callees = 0;
    for (size_t i = from; i < to; i++) {
        const pv_mem_record *record = &census->memprof->records.items[i];
        for (size_t k = 0; k < record->call_sites.count; k++)
            with_callees += record->call_sites.items[k].callees.count > 0;
        for (size_t k = 0; k < record->allocations.count; k++) {
            const pv_mem_block *block = record->allocations.items[k].block;
            if (!census->has_histograms && block->histogram) census->has_histograms = true;
            if (!census->some_turn_cold && turns_cold(block)) census->some_turn_cold = true;
            if (!census->some_turn_warm && turns_warm(block, census->release)) census->some_turn_warm = true;
        }
    }
    census->with_callees += with_callees;
}

static void report_losses(const pv_mem_plan *plan, const pv_write_options *options) {
    enum { RECORDS_OF_A_SLICE = 64 };
    const pv_memprof *memprof = plan->memprof;
    char target[32];
    snprintf(target, sizeof target, "MemProf version %d", plan->target.row->version);
    site_census census = {.memprof = memprof, .release = options->llvm_release};
    pv_in_slices(memprof->ctx, memprof->records.count, RECORDS_OF_A_SLICE, count_sites, &census);
    uint64_t with_callees = census.with_callees;
    if (with_callees && !plan->target.row->callees)
        pv_lose_data(memprof->ctx, options, target, "the callees of %" PRIu64 " call site%s", with_callees,
                     pv_plural(with_callees));
    if (!pv_mem_has(plan->target.row, M_DATA_ACCESSES) && !pv_mem_data_is_empty(&memprof->data))
        pv_lose_data(memprof->ctx, options, target, "the data accesses");
    if (census.some_turn_cold && is_judged_by_density(plan->target, options->llvm_release))
        pv_report(
            memprof->ctx, PV_R_LOST_DESCRIPTION, PV_NO_NAME,
            "some long-lived allocations have no TotalLifetimeAccessDensity, which then counts as 0, so a compiler "
            "will take them as cold; collect the profile with clang 16 or later");
    if (census.some_turn_warm)
        pv_report(memprof->ctx, PV_R_LOST_DESCRIPTION, PV_NO_NAME,
                  "some cold allocations have no MinSize or MinLifetime, without which clang 16 takes none as cold; "
                  "start from the raw profile, or from a file with all statistics");
    if (census.has_histograms)
        pv_note(memprof->ctx, PV_R_LOST_DATA, PV_NO_PLACE, PV_NO_NAME,
                "no indexed file holds access histograms; left out, as in LLVM");
    report_lost_fields(plan, options, target);
}

static bool number_stack(pv_mem_plan *plan, uint32_t id) {
    pv_context *ctx = plan->scratch.ctx;
    if (plan->stack_numbers[id] != PV_NO_ID) return true;
    plan->stack_numbers[id] = (uint32_t)plan->stacks.count;
    pv_memprof_stack stack = plan->memprof->stacks.items[id];
    for (size_t level = 0; level < stack.depth; level++) {
        uint32_t frame = stack.frames[level];
        if (plan->frame_numbers[frame] != PV_NO_ID) continue;
        plan->frame_numbers[frame] = (uint32_t)plan->frames.count;
        if (!PV_PUSH(ctx, &plan->frames, frame)) return false;
    }
    return PV_PUSH(ctx, &plan->stacks, id);
}

static uint32_t *no_numbers(pv_arena *arena, size_t count) {
    uint32_t *numbers = pv_arena_alloc(arena, count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) numbers[i] = PV_NO_ID;
    return numbers;
}

static bool number_stacks(pv_mem_plan *plan) {
    const pv_memprof *memprof = plan->memprof;
    plan->frame_numbers = no_numbers(&plan->scratch, memprof->frames.count);
    plan->stack_numbers = plan->frame_numbers ? no_numbers(&plan->scratch, memprof->stacks.count) : NULL;
    bool ok = plan->stack_numbers != NULL;
    for (size_t i = 0; ok && i < memprof->records.count; i++) {
        const pv_mem_record *record = &memprof->records.items[plan->record_table.items[i].index];
        for (size_t k = 0; ok && k < record->allocations.count; k++) {
            pv_mem_prefetch_sites(memprof, record, k);
            ok = number_stack(plan, record->allocations.items[k].stack);
        }
        for (size_t k = 0; ok && k < record->call_sites.count; k++)
            ok = number_stack(plan, record->call_sites.items[k].stack);
    }
    return ok;
}

/* Without `records`, the items are frames or stacks. */
static bool order_table(pv_mem_plan *plan, const pv_mem_record *records, size_t count, pv_mem_table_plan *table) {
    pv_keyed *items = pv_arena_alloc(&plan->scratch, count, sizeof *items);
    for (uint32_t i = 0; items && i < count; i++) items[i] = (pv_keyed){records ? records[i].guid : id_of(i), i};
    return items && pv_mem_order_table(&plan->scratch, items, count, table);
}

static bool encode_parts(pv_mem_plan *plan) {
    const pv_memprof *memprof = plan->memprof;
    const pv_mem_version *row = plan->target.row;
    bool has_data = pv_mem_has(row, M_DATA_ACCESSES) && !pv_mem_data_is_empty(&memprof->data);
    return order_table(plan, memprof->records.items, memprof->records.count, &plan->record_table) &&
           number_stacks(plan) && (!pv_mem_has(row, M_RADIX_ARRAY) || pv_mem_plan_radix_array(plan)) &&
           (!pv_mem_has(row, M_FRAME_CHAINS) || order_table(plan, NULL, plan->frames.count, &plan->frame_table)) &&
           (!pv_mem_has(row, M_STACK_CHAINS) || order_table(plan, NULL, plan->stacks.count, &plan->stack_table)) &&
           (!row->summary || pv_mem_summarize(memprof, &plan->summary)) &&
           (!has_data || pv_mem_put_data(&plan->data_accesses, &memprof->data));
}

static void place_parts(pv_mem_plan *plan, uint64_t offset) {
    const pv_mem_version *row = plan->target.row;
    uint64_t *at = plan->offsets;
    offset += 8 * (uint64_t)((row->version > 0) + __builtin_popcount(row->parts));
    if (row->summary) offset += 4 + (8 * PV_MEM_SUMMARY_FIELDS);
    offset += 8 * (uint64_t)(1 + __builtin_popcountll(plan->target.fields));
    if (pv_mem_has(row, M_RADIX_ARRAY)) {
        at[M_RADIX_ARRAY] = offset + (PV_MEM_FRAME_SIZE * (uint64_t)plan->frames.count);
        offset = at[M_RECORD_CHAINS] = at[M_RADIX_ARRAY] + (4 * (uint64_t)plan->radix_words);
    }
    at[M_RECORD_BUCKETS] = pv_mem_place_table(plan, &plan->record_table, &record_items, &offset);
    if (pv_mem_has(row, M_FRAME_CHAINS)) {
        at[M_FRAME_CHAINS] = offset;
        at[M_FRAME_BUCKETS] = pv_mem_place_table(plan, &plan->frame_table, &frame_items, &offset);
    }
    if (pv_mem_has(row, M_STACK_CHAINS)) {
        at[M_STACK_CHAINS] = offset;
        at[M_STACK_BUCKETS] = pv_mem_place_table(plan, &plan->stack_table, &stack_items, &offset);
    }
    if (plan->data_accesses.size) at[M_DATA_ACCESSES] = offset;
    plan->end = offset + plan->data_accesses.size;
}

bool pv_mem_plan_begin(pv_mem_plan *plan, const pv_memprof *memprof, pv_mem_target target,
                       const pv_write_options *options, uint64_t offset) {
    *plan = (pv_mem_plan){.memprof = memprof,
                          .target = target,
                          .scratch = pv_arena_new(memprof->ctx),
                          .data_accesses = pv_out_memory(memprof->ctx)};
    report_losses(plan, options);
    if (!encode_parts(plan)) return false;
    place_parts(plan, offset);
    return true;
}

void pv_mem_plan_end(pv_mem_plan *plan) {
    if (!plan->memprof) return;
    PV_VEC_FREE(plan->scratch.ctx, &plan->frames);
    PV_VEC_FREE(plan->scratch.ctx, &plan->stacks);
    pv_out_free(&plan->data_accesses);
    pv_arena_free(&plan->scratch);
}

/* ---- Writing ---- */

static void put_head(pv_out *out, const pv_mem_plan *plan) {
    const pv_mem_version *row = plan->target.row;
    if (row->version > 0) pv_put_u64(out, row->version);
    for (pv_mem_part part = 0; part < M_PARTS; part++)
        if (pv_mem_has(row, part)) pv_put_u64(out, plan->offsets[part]);
    if (row->summary) {
        const pv_memprof_summary *summary = &plan->summary;
        const uint64_t fields[PV_MEM_SUMMARY_FIELDS] = {summary->contexts,      summary->cold_contexts,
                                                        summary->hot_contexts,  summary->max_cold_size,
                                                        summary->max_warm_size, summary->max_hot_size};
        pv_put_u32(out, PV_MEM_SUMMARY_FIELDS);
        for (size_t i = 0; i < PV_MEM_SUMMARY_FIELDS; i++) pv_put_u64(out, fields[i]);
    }
    pv_put_u64(out, (uint64_t)__builtin_popcountll(plan->target.fields));
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++)
        if (plan->target.fields & PV_MEM_BIT(field)) pv_put_u64(out, field);
}

void pv_mem_put_section(pv_out *out, const pv_mem_plan *plan) {
    const pv_mem_version *row = plan->target.row;
    put_head(out, plan);
    if (pv_mem_has(row, M_RADIX_ARRAY)) {
        for (uint32_t i = 0; i < plan->frames.count; i++) put_frame(out, plan, i);
        pv_mem_put_radix_array(out, plan);
    }
    pv_mem_put_table(out, plan, &plan->record_table, &record_items);
    if (pv_mem_has(row, M_FRAME_CHAINS)) pv_mem_put_table(out, plan, &plan->frame_table, &frame_items);
    if (pv_mem_has(row, M_STACK_CHAINS)) pv_mem_put_table(out, plan, &plan->stack_table, &stack_items);
    pv_put_out(out, &plan->data_accesses);
}
