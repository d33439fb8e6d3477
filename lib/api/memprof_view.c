/* Read-only access to a memory profile. */
#include "api/profile.h"
#include "model/memprof_summary.h"

pv_memprof_outline pv_memprof_outline_of(const pv_profile *profile) {
    const pv_memprof *memprof = &profile->memprof;
    return (pv_memprof_outline){.present = memprof->present,
                                .has_section_version = memprof->has_section_version,
                                .section_version = memprof->section_version,
                                .fields = memprof->fields,
                                .record_count = memprof->records.count,
                                .access_count = memprof->data.accesses.count,
                                .cold_symbol_count = memprof->data.cold_symbols.all.count,
                                .cold_hash_count = memprof->data.cold_hashes.all.count,
                                .unresolved_stacks = memprof->unresolved_stacks};
}

pv_status pv_memprof_summarize(const pv_profile *profile, pv_memprof_summary *summary) {
    pv_call_begin(profile->ctx, NULL);
    return pv_call_finish(profile->ctx, pv_mem_summarize(&profile->memprof, summary));
}

uint64_t pv_memprof_total_bytes(const pv_profile *profile) { return pv_mem_total_bytes(&profile->memprof); }

pv_status pv_memprof_for_each_stack(const pv_profile *profile, pv_stack_fn visit, void *user) {
    pv_call_begin(profile->ctx, profile->source);
    return pv_call_finish(profile->ctx, pv_memprof_ops.stacks(profile->ctx, profile, visit, user));
}

static const pv_mem_record *record_at(const pv_profile *profile, size_t index) {
    return index < profile->memprof.records.count ? &profile->memprof.records.items[index] : NULL;
}

bool pv_memprof_record_at(const pv_profile *profile, size_t index, pv_memprof_record *record) {
    const pv_mem_record *stored = record_at(profile, index);
    if (!stored) return false;
    *record = (pv_memprof_record){.guid = stored->guid,
                                  .allocation_count = stored->allocations.count,
                                  .call_site_count = stored->call_sites.count};
    return true;
}

bool pv_memprof_record_find(const pv_profile *profile, uint64_t guid, size_t *index) {
    const pv_mem_record *record = pv_mem_find_record(&profile->memprof, guid);
    if (record) *index = (size_t)(record - profile->memprof.records.items);
    return record != NULL;
}

bool pv_memprof_allocation_at(const pv_profile *profile, size_t record, size_t index,
                              pv_memprof_allocation *allocation) {
    const pv_mem_record *stored = record_at(profile, record);
    if (!stored || index >= stored->allocations.count) return false;
    const pv_mem_allocation *site = &stored->allocations.items[index];
    allocation->stack = profile->memprof.stacks.items[site->stack];
    pv_mem_block_unpack(site->block, &allocation->block);
    return true;
}

bool pv_memprof_call_site_at(const pv_profile *profile, size_t record, size_t index, pv_memprof_call_site *call_site) {
    const pv_mem_record *stored = record_at(profile, record);
    if (!stored || index >= stored->call_sites.count) return false;
    const pv_mem_call_site *site = &stored->call_sites.items[index];
    *call_site = (pv_memprof_call_site){.stack = profile->memprof.stacks.items[site->stack],
                                        .callees = site->callees.items,
                                        .callee_count = site->callees.count};
    return true;
}

bool pv_memprof_frame_at(const pv_profile *profile, size_t index, pv_memprof_frame *frame) {
    if (index >= profile->memprof.frames.count) return false;
    *frame = profile->memprof.frames.items[index];
    return true;
}

bool pv_memprof_access_at(const pv_profile *profile, size_t index, pv_memprof_access *access) {
    const pv_mem_data *data = &profile->memprof.data;
    if (index >= data->accesses.count) return false;
    *access = pv_mem_describe_access(data, &data->accesses.items[index]);
    return true;
}

bool pv_memprof_location_at(const pv_profile *profile, size_t access, size_t index, pv_memprof_location *location) {
    const pv_mem_data *data = &profile->memprof.data;
    if (access >= data->accesses.count || index >= data->accesses.items[access].locations.count) return false;
    pv_mem_location stored = data->accesses.items[access].locations.items[index];
    *location = (pv_memprof_location){.file = pv_mem_string(data, stored.file), .line = stored.line};
    return true;
}

bool pv_memprof_cold_symbol_at(const pv_profile *profile, size_t index, pv_string *symbol) {
    const pv_names *symbols = &profile->memprof.data.cold_symbols;
    if (index >= symbols->all.count) return false;
    *symbol = symbols->all.items[index].text;
    return true;
}

bool pv_memprof_cold_hash_at(const pv_profile *profile, size_t index, uint64_t *string_hash) {
    const pv_names *hashes = &profile->memprof.data.cold_hashes;
    if (index >= hashes->all.count) return false;
    *string_hash = hashes->all.items[index].hash;
    return true;
}
