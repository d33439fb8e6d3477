#include "model/memprof_summary.h"

static void add_context(pv_memprof_summary *summary, const pv_mem_block *block) {
    bool cold = pv_mem_block_is_cold(block);
    uint64_t *largest = cold ? &summary->max_cold_size : &summary->max_warm_size;
    *largest = pv_max(*largest, pv_mem_block_value(block, PV_MEM_TOTAL_SIZE));
    summary->contexts++;
    summary->cold_contexts += cold;
}

bool pv_mem_summarize(const pv_memprof *memprof, pv_memprof_summary *summary) {
    pv_arena scratch = pv_arena_new(memprof->ctx);
    bool *seen = pv_arena_zeroed(&scratch, memprof->stacks.count, sizeof *seen);
    *summary = (pv_memprof_summary){0};
    for (size_t i = 0; seen && i < memprof->records.count; i++) {
        const pv_mem_record *record = &memprof->records.items[i];
        for (size_t j = 0; j < record->allocations.count; j++) {
            const pv_mem_allocation *site = &record->allocations.items[j];
            if (!seen[site->stack]) add_context(summary, site->block);
            seen[site->stack] = true;
        }
    }
    pv_arena_free(&scratch);
    return seen != NULL;
}
