/* Read-only access to an instrumentation profile. */
#include "api/profile.h"

uint64_t pv_instr_flags(const pv_profile *profile) { return profile->instr.flags; }

bool pv_instr_function_at(const pv_profile *profile, size_t index, pv_instr_function *function) {
    const pv_instr *instr = &profile->instr;
    if (index >= instr->records.count) return false;
    const pv_record *record = &instr->records.items[index];
    const pv_extras *extras = pv_extras_of(record);
    const pv_name *name = pv_record_name(instr, record);
    /* One initializer would clear all of this with a string instruction, which is slow to start. */
    function->name = name->text;
    function->name_hash = name->hash;
    function->hash = record->hash;
    function->counters = record->counters;
    function->counter_count = record->counter_count;
    function->uniform_counters = extras->uniform;
    function->bitmap = extras->bitmap;
    function->bitmap_size = extras->bitmap_size;
    memset(function->site_count, 0, sizeof function->site_count);
    memset(function->reserved, 0, sizeof function->reserved);
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) function->site_count[kind] = extras->site_count[kind];
    return true;
}

bool pv_instr_function_find(const pv_profile *profile, uint64_t name_hash, uint64_t hash, size_t *index) {
    const pv_record *record = pv_instr_find(&profile->instr, name_hash, hash);
    if (record) *index = (size_t)(record - profile->instr.records.items);
    return record != NULL;
}

bool pv_instr_site_at(const pv_profile *profile, size_t function, pv_value_kind kind, size_t site,
                      const pv_value **values, size_t *count) {
    if (function >= profile->instr.records.count || (unsigned)kind >= PV_VALUE_KINDS) return false;
    const pv_extras *extras = pv_extras_of(&profile->instr.records.items[function]);
    if (site >= extras->site_count[kind]) return false;
    *values = extras->sites[kind][site].values;
    *count = extras->sites[kind][site].count;
    return true;
}

bool pv_instr_binary_id_at(const pv_profile *profile, size_t index, pv_string *id) {
    if (index >= profile->instr.binary_ids.all.count) return false;
    *id = profile->instr.binary_ids.all.items[index].text;
    return true;
}

bool pv_instr_trace_at(const pv_profile *profile, size_t index, pv_trace_info *trace) {
    if (index >= profile->instr.traces.count) return false;
    const pv_instr_trace *stored = &profile->instr.traces.items[index];
    *trace = (pv_trace_info){.weight = stored->weight, .name_hashes = stored->name_hashes, .length = stored->length};
    return true;
}

uint64_t pv_instr_traces_seen(const pv_profile *profile) { return profile->instr.traces_seen; }

pv_instr_unread pv_instr_unread_parts(const pv_profile *profile) {
    return (pv_instr_unread){.uncorrelated_counters = profile->instr.uncorrelated_counters};
}
