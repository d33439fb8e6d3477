#include "merge/whole_runs.h"

#include "core/str.h"

typedef struct pv_layout_sum {
    const pv_raw_layout *layout;
    uint64_t flags;
    uint32_t *kept; /* for each record, the sum's; PV_NO_ID if the two conflict */
    size_t conflicts;
    pv_extras **kept_sites; /* for each site record, the sum's; NULL if the two conflict */
    pv_section_sums sections;
    bool has_runs;
} pv_layout_sum;

void pv_whole_runs_free(pv_whole_runs *whole) {
    PV_VEC_FREE(whole->arena.ctx, &whole->layouts);
    pv_map_free(whole->arena.ctx, &whole->by_layout);
    pv_arena_free(&whole->arena);
}

static uint64_t hash_of(const pv_whole_runs *whole, const pv_raw_layout *layout) {
    return pv_hash(whole->arena.ctx, (uintptr_t)layout);
}

static pv_layout_sum *find(const pv_whole_runs *whole, const pv_raw_layout *layout) {
    pv_probe probe = pv_map_probe(&whole->by_layout, hash_of(whole, layout));
    for (uint32_t id; pv_map_next(&whole->by_layout, &probe, &id);)
        if (whole->layouts.items[id].layout == layout) return &whole->layouts.items[id];
    return NULL;
}

/* A kept record's shape and mark never change, so what adds without a conflict once always does. */
static bool same_shape(const pv_raw_frame *frame, const pv_raw_record *record, const pv_record *kept) {
    const pv_extras *extras = pv_extras_of(kept);
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (record->site_count[kind] != extras->site_count[kind]) return false;
    return record->counter_count - pv_raw_timestamp_slots(frame->flags) == kept->counter_count &&
           record->bitmap_size == extras->bitmap_size &&
           (!record->bitmap_size || frame->shape.row->bitmap_encoding == extras->bitmap_encoding) &&
           !pv_is_marked(kept);
}

/* False if the sum lacks one of the functions. */
static bool pair_records(pv_layout_sum *pairs, const pv_raw_run *run, const pv_instr *sum) {
    uint32_t name = PV_NO_ID;
    for (size_t i = 0; i < run->layout->count; i++) {
        const pv_raw_record *record = &run->layout->records[i];
        name = pv_names_find_after(&sum->names, name, record->name.hash);
        const pv_record *kept = pv_instr_find_named(sum, name, record->hash);
        if (!kept || !pv_str_equal(pv_record_name(sum, kept)->text, record->name.text)) return false;
        bool adds = same_shape(&run->frame, record, kept);
        pairs->kept[i] = adds ? (uint32_t)(kept - sum->records.items) : PV_NO_ID;
        pairs->conflicts += !adds;
        if (pv_raw_has_sites(record)) pairs->kept_sites[record->site_record] = adds ? kept->extras : NULL;
    }
    return true;
}

/* Starts the sums of a run's layout, unless the sum lacks one of its functions. */
static bool start_layout(pv_whole_runs *whole, const pv_instr *sum, const pv_raw_run *run) {
    pv_context *ctx = whole->arena.ctx;
    pv_arena memory = pv_arena_exact(ctx);
    pv_layout_sum fresh = {.layout = run->layout, .flags = run->frame.flags};
    fresh.kept = pv_arena_alloc(&memory, run->layout->count, sizeof *fresh.kept);
    if (fresh.kept)
        fresh.kept_sites = (pv_extras **)pv_arena_alloc(&memory, run->layout->site_record_count, sizeof(pv_extras *));
    bool ok = fresh.kept_sites != NULL;
    if (ok && pair_records(&fresh, run, sum)) {
        ok = pv_section_sums_init(&fresh.sections, run, &memory) && PV_RESERVE(ctx, &whole->layouts, 1) &&
             pv_map_add(ctx, &whole->by_layout, hash_of(whole, run->layout), whole->layouts.count) &&
             PV_PUSH(ctx, &whole->layouts, fresh);
        if (ok) pv_arena_absorb(&whole->arena, &memory);
    }
    pv_arena_free(&memory);
    return ok;
}

bool pv_whole_runs_match(pv_whole_runs *whole, const pv_instr *sum, pv_raw_file *raw) {
    const pv_raw_run *end = raw->runs.items + raw->runs.count;
    for (const pv_raw_run *run = raw->runs.items; run < end; run++) {
        if (!find(whole, run->layout) && !start_layout(whole, sum, run)) return false;
        if (!find(whole, run->layout)) return pv_raw_make_records(raw);
    }
    for (const pv_raw_run *run = raw->runs.items; run < end; run++) {
        const pv_layout_sum *known = find(whole, run->layout);
        for (size_t i = 0; known->conflicts && i < run->layout->count; i++)
            if (known->kept[i] == PV_NO_ID && !pv_raw_make_record(raw, run, i)) return false;
    }
    return true;
}

PV_PREFETCHER prefetch_sites(const pv_extras *extras) {
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        __builtin_prefetch(extras->sites[kind] ? (const void *)extras->sites[kind] : extras);
}

PV_PREFETCHER prefetch_values(const pv_extras *extras) {
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (uint32_t i = 0; i < extras->site_count[kind]; i++) __builtin_prefetch(extras->sites[kind][i].values);
}

/* The sum's values lie three pointers deep, and mostly in another processor's cache. So each step is taken for a batch
 * of functions at once. */
static bool add_sites(const pv_layout_sum *known, pv_instr *sum, const pv_raw_run *run, uint64_t weight) {
    enum { BATCH = 32 };
    unsigned met = 0;
    for (size_t next = 0; next < run->sites_read;) {
        size_t batch[BATCH];
        size_t count = 0;
        for (; count < BATCH && next < run->sites_read; next++) {
            batch[count] = next;
            count += (run->sites[next] != NULL) & (known->kept_sites[next] != NULL);
        }
        for (size_t i = 0; i < count; i++) prefetch_sites(known->kept_sites[batch[i]]);
        for (size_t i = 0; i < count; i++) prefetch_values(known->kept_sites[batch[i]]);
        for (size_t i = 0; i < count; i++)
            if (!pv_add_sites(&sum->arena, known->kept_sites[batch[i]], run->sites[batch[i]], weight, &met))
                return false;
    }
    return true;
}

bool pv_whole_runs_add(pv_whole_runs *whole, pv_instr *sum, const pv_raw_file *raw, uint64_t weight) {
    for (const pv_raw_run *run = raw->runs.items; run < raw->runs.items + raw->runs.count; run++) {
        pv_layout_sum *known = find(whole, run->layout);
        known->has_runs = true;
        pv_section_sums_add(&known->sections, run, weight);
        if (!add_sites(known, sum, run, weight)) return false;
    }
    return true;
}

static void settle_layout(pv_layout_sum *known, pv_instr *sum) {
    pv_section_sums *sections = &known->sections;
    size_t counter_size = pv_raw_counter_size(known->flags);
    for (size_t i = 0; i < known->layout->count; i++) {
        if (known->kept[i] == PV_NO_ID) continue;
        const pv_raw_record *record = &known->layout->records[i];
        pv_record *kept = &sum->records.items[known->kept[i]];
        const uint64_t *counters =
            sections->counters + (record->counters_at / counter_size) + pv_raw_timestamp_slots(known->flags);
        for (uint32_t j = 0; j < kept->counter_count; j++) kept->counters[j] += counters[j];
        for (uint32_t j = 0; j < record->bitmap_size; j++)
            kept->extras->bitmap[j] |= sections->bitmap[record->bitmap_at + j];
    }
    memset(sections->counters, 0, sections->counter_count * sizeof *sections->counters);
    known->has_runs = false;
}

void pv_whole_runs_settle(pv_whole_runs *whole, pv_instr *sum) {
    for (size_t i = 0; i < whole->layouts.count; i++)
        if (whole->layouts.items[i].has_runs) settle_layout(&whole->layouts.items[i], sum);
}
