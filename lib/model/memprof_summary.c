#include "model/memprof_summary.h"

#include "core/saturate.h"
#include "core/sort.h"

uint64_t pv_mem_context_key(const pv_memprof *memprof, uint32_t stack, uint64_t seed) {
    pv_memprof_stack frames = memprof->stacks.items[stack];
    uint64_t key = seed;
    for (size_t level = 0; level < frames.depth; level++) {
        const pv_memprof_frame *frame = pv_mem_frame_in(memprof, frames, level);
        key = pv_hash_more(pv_hash_more(key, frame->guid), (uint64_t)frame->line_offset << 32 | frame->column);
    }
    return key;
}

static bool add_site(const pv_memprof *memprof, const pv_mem_allocation *site, pv_names *contexts,
                     pv_memprof_summary *summary) {
    uint32_t id;
    pv_name context = {.hash = pv_mem_context_key(memprof, site->stack, memprof->ctx->hash_seed)};
    if (!pv_names_add(contexts, context, &id)) return false;
    if (id < summary->contexts) return true;
    bool cold = pv_mem_block_is_cold(site->block);
    uint64_t *largest = cold ? &summary->max_cold_size : &summary->max_warm_size;
    *largest = pv_max(*largest, pv_mem_block_value(site->block, PV_MEM_TOTAL_SIZE));
    summary->contexts++;
    summary->cold_contexts += cold;
    return true;
}

bool pv_mem_summarize(const pv_memprof *memprof, pv_memprof_summary *summary) {
    pv_names contexts = pv_names_new(memprof->ctx);
    pv_keyed *order = pv_arena_alloc(&contexts.text, memprof->records.count, sizeof *order);
    for (uint32_t i = 0; order && i < memprof->records.count; i++)
        order[i] = (pv_keyed){memprof->records.items[i].guid, i};
    bool ok = order && pv_sort_keyed(memprof->ctx, order, memprof->records.count);
    *summary = (pv_memprof_summary){0};
    for (size_t i = 0; ok && i < memprof->records.count; i++) {
        const pv_mem_record *record = &memprof->records.items[order[i].index];
        for (size_t j = 0; ok && j < record->allocations.count; j++)
            ok = add_site(memprof, &record->allocations.items[j], &contexts, summary);
    }
    pv_names_free(&contexts);
    return ok;
}

/* A site belongs to the innermost function that lists it. One that is inlined in itself lists it several times in a
 * row. Returns how many, or 0 if the site belongs to another record. */
static size_t own_copies(const pv_memprof *memprof, const pv_mem_record *record, uint32_t id) {
    pv_memprof_stack stack = memprof->stacks.items[id];
    size_t copies = 0;
    bool listed_further_in = false;
    for (size_t level = 0; level < stack.depth; level++) {
        const pv_memprof_frame *frame = pv_mem_frame_in(memprof, stack, level);
        if (frame->guid == record->guid) {
            if (listed_further_in) return 0;
            copies++;
        } else if (copies == 0 && !listed_further_in && level >= memprof->listed_from.items[id]) {
            const pv_mem_record *other = pv_mem_find_record(memprof, frame->guid);
            listed_further_in = other && other->allocations.count > 0;
        }
        if (!frame->inlined) break;
    }
    return copies ? copies : 1;
}

const pv_mem_allocation *pv_mem_next_own_site(const pv_memprof *memprof, const pv_mem_record *record, size_t *next) {
    const pv_mem_allocation *sites = record->allocations.items;
    while (*next < record->allocations.count) {
        pv_mem_prefetch_sites(memprof, record, *next);
        pv_mem_prefetch_block(record, *next);
        const pv_mem_allocation *site = &sites[(*next)++];
        size_t copies = own_copies(memprof, record, site->stack);
        if (copies == 0) continue;
        while (--copies > 0 && *next < record->allocations.count && sites[*next].stack == site->stack) ++*next;
        return site;
    }
    return NULL;
}

uint64_t pv_mem_own_bytes(const pv_memprof *memprof, const pv_mem_record *record, uint64_t *largest) {
    uint64_t total = 0;
    size_t next = 0;
    *largest = 0;
    for (const pv_mem_allocation *site; (site = pv_mem_next_own_site(memprof, record, &next));) {
        uint64_t bytes = pv_mem_block_value(site->block, PV_MEM_TOTAL_SIZE);
        total = pv_add_sat(total, bytes);
        *largest = pv_max(*largest, bytes);
    }
    return total;
}

uint64_t pv_mem_total_bytes(const pv_memprof *memprof) {
    uint64_t total = 0;
    uint64_t largest;
    for (size_t i = 0; i < memprof->records.count; i++)
        total = pv_add_sat(total, pv_mem_own_bytes(memprof, &memprof->records.items[i], &largest));
    return total;
}
