/* Building a memory profile, alone or beside counts. */
#include "api/draft.h"

bool pv_draft_start_memprof(pv_draft *draft, const pv_draft_options *options) {
    draft->profile->memprof.present = true;
    return (!options->flags && !options->traces_seen) ||
           pv_draft_refuse(draft, "a memory profile has neither flags nor traces");
}

bool pv_draft_end_memprof(pv_draft *draft) {
    (void)draft;
    return true;
}

/* Begins a public call. NULL if it is to fail. */
static pv_memprof *enter(pv_draft *draft) {
    bool beside_counts = draft->profile && draft->profile->family == PV_INSTR;
    if (!pv_draft_enter(draft, beside_counts ? PV_INSTR : PV_MEMPROF)) return NULL;
    draft->ps.function = PV_NO_NAME;
    draft->profile->memprof.present = true;
    if (beside_counts) draft->profile->instr.flags |= PV_INSTR_MEMPROF;
    return &draft->profile->memprof;
}

/* Returns the record of `guid`, or NULL after a reported failure. */
static pv_mem_record *begin_site(pv_draft *draft, uint64_t guid, const pv_memprof_frame *frames, size_t depth,
                                 uint32_t *stack) {
    pv_memprof *memprof = enter(draft);
    if (!memprof || (depth == 0 && !pv_draft_refuse(draft, "a stack needs at least one frame"))) return NULL;
    uint32_t *ids = pv_arena_alloc(&draft->ps.scratch, depth, sizeof *ids);
    bool ok = ids != NULL;
    for (size_t i = 0; ok && i < depth; i++) {
        pv_memprof_frame frame = {frames[i].guid, frames[i].line_offset, frames[i].column, frames[i].inlined, {0}};
        ok = pv_mem_add_frame(memprof, frame, &ids[i]);
    }
    ok = ok && pv_mem_add_stack(memprof, ids, depth, stack);
    pv_arena_free(&draft->ps.scratch);
    return ok ? pv_mem_record_of(memprof, guid) : NULL;
}

static bool add_allocation(pv_draft *draft, pv_mem_record *record, uint32_t stack, pv_memprof_block block) {
    if (block.fields & ~PV_MEM_ALL_FIELDS)
        return pv_draft_refuse(draft, "there is no field number %d",
                               __builtin_ctzll(block.fields & ~PV_MEM_ALL_FIELDS));
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++)
        if ((block.fields & ~PV_MEM_WIDE_FIELDS & PV_MEM_BIT(field)) && block.values[field] > UINT32_MAX)
            return pv_draft_refuse(draft, "%s is %" PRIu64 ", but the field has 32 bits", pv_memprof_field_name(field),
                                   block.values[field]);
    block.histogram = NULL;
    const pv_mem_block *stored = pv_mem_add_block(&draft->profile->memprof, &block);
    return stored && pv_mem_add_allocation(&draft->profile->memprof, record, stack, stored);
}

pv_status pv_draft_add_allocation(pv_draft *draft, uint64_t guid, const pv_memprof_frame *frames, size_t depth,
                                  const pv_memprof_block *block) {
    uint32_t stack;
    pv_mem_record *record = begin_site(draft, guid, frames, depth, &stack);
    return pv_draft_leave(draft, record && add_allocation(draft, record, stack, *block));
}

pv_status pv_draft_add_call_site(pv_draft *draft, uint64_t guid, const pv_memprof_frame *frames, size_t depth,
                                 const uint64_t *callees, size_t callee_count) {
    uint32_t stack;
    pv_mem_record *record = begin_site(draft, guid, frames, depth, &stack);
    return pv_draft_leave(
        draft, record && pv_mem_add_call_site(&draft->profile->memprof, record, stack, callees, callee_count));
}

static bool add_access(pv_draft *draft, pv_mem_data *data, const pv_memprof_access *access,
                       const pv_memprof_location *locations) {
    if (access->symbol.data && !pv_draft_check_name(draft, access->symbol)) return false;
    bool is_new;
    pv_mem_access *stored = pv_mem_access_of(data, access->symbol, access->string_hash, &is_new);
    if (!stored) return false;
    if (!is_new) return pv_draft_refuse(draft, "the draft already has the accesses of this symbol or string literal");
    stored->count = access->count;
    for (size_t i = 0; i < access->location_count; i++)
        if (!pv_mem_add_location(data, stored, locations[i].file, locations[i].line)) return false;
    return true;
}

pv_status pv_draft_add_access(pv_draft *draft, const pv_memprof_access *access, const pv_memprof_location *locations) {
    pv_memprof *memprof = enter(draft);
    return pv_draft_leave(draft, memprof && add_access(draft, &memprof->data, access, locations));
}

pv_status pv_draft_add_cold_symbol(pv_draft *draft, pv_string symbol) {
    pv_memprof *memprof = enter(draft);
    return pv_draft_leave(draft, memprof && pv_draft_check_name(draft, symbol) &&
                                     pv_mem_add_cold_symbol(&memprof->data, symbol));
}

pv_status pv_draft_add_cold_hash(pv_draft *draft, uint64_t string_hash) {
    pv_memprof *memprof = enter(draft);
    return pv_draft_leave(draft, memprof && pv_mem_add_cold_hash(&memprof->data, string_hash));
}
