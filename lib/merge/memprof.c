#include "merge/memprof.h"

#include "core/saturate.h"

/* One input on its way into the sum. */
typedef struct addition {
    pv_mem_merger *merger;
    const pv_memprof *input;
    pv_mem_rename_fn rename; /* or NULL */
    void *user;
    pv_arena scratch;
    uint32_t *stack_ids; /* the sum's, for each of the input's */
} addition;

void pv_mem_merger_init(pv_mem_merger *merger, pv_context *ctx) {
    *merger = (pv_mem_merger){0};
    pv_memprof_init(&merger->sum, ctx);
}

void pv_mem_merger_free(pv_mem_merger *merger) {
    pv_mem_members *sets[] = {&merger->call_sites, &merger->callees, &merger->locations};
    for (size_t i = 0; i < PV_COUNT_OF(sets); i++) {
        PV_VEC_FREE(merger->sum.ctx, &sets[i]->all);
        pv_map_free(merger->sum.ctx, &sets[i]->by_key);
    }
    pv_memprof_free(&merger->sum);
}

/* Sets `first` to the index at which the list first had the item. That is `member.index` if the item is new. */
static bool enlist(pv_context *ctx, pv_mem_members *members, pv_mem_member member, size_t *first) {
    uint64_t hash = pv_hash_more(pv_hash(ctx, member.list), member.item);
    pv_probe probe = pv_map_probe(&members->by_key, hash);
    for (uint32_t id; pv_map_next(&members->by_key, &probe, &id);) {
        const pv_mem_member *known = &members->all.items[id];
        *first = known->index;
        if (known->list == member.list && known->item == member.item) return true;
    }
    *first = member.index;
    return PV_PUSH(ctx, &members->all, member) && pv_map_add(ctx, &members->by_key, hash, members->all.count - 1);
}

static bool enlist_call_site(pv_mem_merger *merger, const pv_mem_record *record, uint32_t stack, size_t index,
                             size_t *first) {
    return enlist(merger->sum.ctx, &merger->call_sites, (pv_mem_member){record->guid, stack, index}, first);
}

static bool enlist_callee(pv_mem_merger *merger, const pv_mem_record *record, size_t site, uint64_t callee,
                          size_t index, size_t *first) {
    uint64_t list = (uint64_t)(record - merger->sum.records.items) << 32 | site;
    return enlist(merger->sum.ctx, &merger->callees, (pv_mem_member){list, callee, index}, first);
}

static bool enlist_location(pv_mem_merger *merger, const pv_mem_access *access, size_t index, size_t *first) {
    pv_mem_location location = access->locations.items[index];
    pv_mem_member member = {(uint64_t)(access - merger->sum.data.accesses.items),
                            (uint64_t)location.file << 32 | location.line, index};
    return enlist(merger->sum.ctx, &merger->locations, member, first);
}

static bool index_record(pv_mem_merger *merger, const pv_mem_record *record) {
    size_t first;
    for (size_t i = 0; i < record->call_sites.count; i++) {
        const pv_mem_call_site *site = &record->call_sites.items[i];
        if (!enlist_call_site(merger, record, site->stack, i, &first)) return false;
        for (size_t k = 0; k < site->callees.count; k++)
            if (!enlist_callee(merger, record, i, site->callees.items[k], k, &first)) return false;
    }
    return true;
}

static bool index_sum(pv_mem_merger *merger) {
    const pv_memprof *sum = &merger->sum;
    size_t first;
    merger->indexed = true;
    for (size_t i = 0; i < sum->records.count; i++)
        if (!index_record(merger, &sum->records.items[i])) return false;
    for (size_t i = 0; i < sum->data.accesses.count; i++)
        for (size_t k = 0; k < sum->data.accesses.items[i].locations.count; k++)
            if (!enlist_location(merger, &sum->data.accesses.items[i], k, &first)) return false;
    return true;
}

static bool add_guid(const addition *adding, uint64_t *guid) {
    pv_name name = {*guid, pv_names_text(&adding->input->names, *guid)};
    if (adding->rename) name = adding->rename(adding->user, name);
    *guid = name.hash;
    uint32_t id;
    return !name.text.data || pv_names_add(&adding->merger->sum.names, name, &id);
}

static bool add_stacks(addition *adding) {
    const pv_memprof *input = adding->input;
    pv_memprof *sum = &adding->merger->sum;
    uint32_t *frame_ids = pv_arena_alloc(&adding->scratch, input->frames.count, sizeof *frame_ids);
    if (!frame_ids) return false;
    for (size_t i = 0; i < input->frames.count; i++) {
        pv_memprof_frame frame = input->frames.items[i];
        if (!add_guid(adding, &frame.guid) || !pv_mem_add_frame(sum, frame, &frame_ids[i])) return false;
    }

    uint64_t deepest = 0;
    for (size_t i = 0; i < input->stacks.count; i++) deepest = pv_max(deepest, input->stacks.items[i].depth);
    uint32_t *frames = pv_arena_alloc(&adding->scratch, deepest, sizeof *frames);
    adding->stack_ids = frames ? pv_arena_alloc(&adding->scratch, input->stacks.count, sizeof(uint32_t)) : NULL;
    if (!adding->stack_ids) return false;
    for (size_t i = 0; i < input->stacks.count; i++) {
        pv_memprof_stack stack = input->stacks.items[i];
        for (size_t level = 0; level < stack.depth; level++) frames[level] = frame_ids[stack.frames[level]];
        if (!pv_mem_add_stack(sum, frames, stack.depth, &adding->stack_ids[i])) return false;
    }
    return true;
}

static bool add_callees(const addition *adding, pv_mem_record *kept, size_t index, const pv_mem_call_site *added) {
    pv_mem_call_site *site = &kept->call_sites.items[index];
    for (size_t i = 0; i < added->callees.count; i++) {
        uint64_t callee = added->callees.items[i];
        size_t first;
        if (!add_guid(adding, &callee) ||
            !enlist_callee(adding->merger, kept, index, callee, site->callees.count, &first) ||
            (first == site->callees.count && !PV_PUSH(adding->merger->sum.ctx, &site->callees, callee)))
            return false;
    }
    return true;
}

/* Two addresses can give one call site, which a record then lists twice. Only what an earlier record brought is left
 * out, so that a function which one input alone has comes through as it is. */
static bool add_call_sites(const addition *adding, pv_mem_record *kept, const pv_mem_record *added) {
    size_t earlier = kept->call_sites.count;
    for (size_t i = 0; i < added->call_sites.count; i++) {
        uint32_t stack = adding->stack_ids[added->call_sites.items[i].stack];
        size_t index;
        if (!enlist_call_site(adding->merger, kept, stack, kept->call_sites.count, &index)) return false;
        if (index >= earlier) {
            index = kept->call_sites.count;
            if (!pv_mem_add_call_site(&adding->merger->sum, kept, stack, NULL, 0)) return false;
        }
        if (!add_callees(adding, kept, index, &added->call_sites.items[i])) return false;
    }
    return true;
}

static bool add_record(const addition *adding, const pv_mem_record *added) {
    pv_memprof *sum = &adding->merger->sum;
    uint64_t guid = added->guid;
    pv_mem_record *kept = add_guid(adding, &guid) ? pv_mem_record_of(sum, guid) : NULL;
    if (!kept) return false;
    for (size_t i = 0; i < added->allocations.count; i++) {
        const pv_mem_allocation *site = &added->allocations.items[i];
        const pv_mem_block *block = pv_mem_block_copy(&sum->arena, site->block);
        if (!block || !pv_mem_add_allocation(sum, kept, adding->stack_ids[site->stack], block)) return false;
    }
    return add_call_sites(adding, kept, added);
}

static bool add_access(pv_mem_merger *merger, const pv_mem_data *from, const pv_mem_access *added) {
    pv_mem_data *data = &merger->sum.data;
    pv_memprof_access described = pv_mem_describe_access(from, added);
    bool is_new;
    bool overflow = false;
    pv_mem_access *kept = pv_mem_access_of(data, described.symbol, described.string_hash, &is_new);
    if (!kept) return false;
    kept->count = pv_add_weighted(kept->count, added->count, 1, &overflow);
    if (overflow)
        pv_report(merger->sum.ctx, PV_R_OVERFLOW, described.symbol, "an access count overflows; it is saturated");
    for (size_t i = 0; i < added->locations.count; i++) {
        pv_mem_location location = added->locations.items[i];
        size_t index = kept->locations.count;
        size_t first;
        if (!pv_mem_add_location(data, kept, pv_mem_string(from, location.file), location.line) ||
            !enlist_location(merger, kept, index, &first))
            return false;
        if (first != index && !is_new) kept->locations.count--;
    }
    return true;
}

static bool add_data(pv_mem_merger *merger, const pv_mem_data *added) {
    pv_mem_data *data = &merger->sum.data;
    for (size_t i = 0; i < added->accesses.count; i++)
        if (!add_access(merger, added, &added->accesses.items[i])) return false;
    return pv_names_unite(&data->cold_symbols, &added->cold_symbols) &&
           pv_names_unite(&data->cold_hashes, &added->cold_hashes);
}

static void join_descriptions(pv_memprof *sum, const pv_memprof *input) {
    sum->has_text_input = (sum->present && pv_mem_has_text_input(sum)) || pv_mem_has_text_input(input);
    sum->present = true;
    sum->has_section_version |= input->has_section_version;
    sum->section_version = (uint8_t)pv_max(sum->section_version, input->section_version);
    sum->raw_version = (uint8_t)pv_max(sum->raw_version, input->raw_version);
    sum->fields |= input->fields;
    sum->unresolved_stacks = pv_add_sat(sum->unresolved_stacks, input->unresolved_stacks);
    sum->run = NULL;
}

static bool add(addition adding) {
    pv_mem_merger *merger = adding.merger;
    adding.scratch = pv_arena_new(merger->sum.ctx);
    join_descriptions(&merger->sum, adding.input);
    bool ok = (merger->indexed || index_sum(merger)) && add_stacks(&adding);
    for (size_t i = 0; ok && i < adding.input->records.count; i++)
        ok = add_record(&adding, &adding.input->records.items[i]);
    pv_arena_free(&adding.scratch);
    return ok && add_data(merger, &adding.input->data);
}

static void swap(pv_memprof *a, pv_memprof *b) {
    pv_memprof first = *a;
    *a = *b;
    *b = first;
}

bool pv_mem_merger_add(pv_mem_merger *merger, pv_memprof *input) {
    if (!input->present) return true;
    if (merger->sum.present) return add((addition){.merger = merger, .input = input});
    swap(&merger->sum, input);
    return true;
}

void pv_mem_merger_finish(pv_mem_merger *merger, pv_memprof *result) { swap(&merger->sum, result); }

bool pv_mem_rename(pv_memprof *memprof, pv_mem_rename_fn rename, void *user) {
    if (!memprof->present) return true;
    pv_mem_merger merger;
    pv_mem_merger_init(&merger, memprof->ctx);
    bool ok = add((addition){.merger = &merger, .input = memprof, .rename = rename, .user = user});
    if (ok) swap(&merger.sum, memprof);
    pv_mem_merger_free(&merger);
    return ok;
}
