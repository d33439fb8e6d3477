/* Bytes allocated, by stack. */
#include "analysis/stacks.h"
#include "model/memprof_summary.h"

bool pv_mem_stacks(const pv_memprof *memprof, pv_stack_fn visit, void *user) {
    PV_VEC(uint64_t) guids = {0};
    bool ok = true;
    bool wanted = true;
    for (size_t i = 0; ok && wanted && i < memprof->records.count; i++) {
        size_t next = 0;
        const pv_mem_allocation *site;
        while (ok && wanted && (site = pv_mem_next_own_site(memprof, &memprof->records.items[i], &next))) {
            pv_memprof_stack stack = memprof->stacks.items[site->stack];
            uint64_t bytes = pv_mem_block_value(site->block, PV_MEM_TOTAL_SIZE);
            ok = PV_RESERVE(memprof->ctx, &guids, stack.depth);
            for (size_t level = 0; ok && level < stack.depth; level++)
                guids.items[stack.depth - 1 - level] = pv_mem_frame_in(memprof, stack, level)->guid;
            if (ok && bytes) wanted = visit(user, guids.items, stack.depth, bytes);
        }
    }
    PV_VEC_FREE(memprof->ctx, &guids);
    return ok;
}
