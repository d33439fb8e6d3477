#include "profile_json.h"

static const flag_name flag_names[] = {
    {PV_INSTR_IR, "ir"},
    {PV_INSTR_CONTEXT_SENSITIVE, "context_sensitive"},
    {PV_INSTR_ENTRY_FIRST, "entry_first"},
    {PV_INSTR_LOOP_ENTRIES, "loop_entries"},
    {PV_INSTR_SINGLE_BYTE, "single_byte"},
    {PV_INSTR_ENTRY_ONLY, "entry_only"},
    {PV_INSTR_TEMPORAL, "temporal"},
    {0},
};

static json_t *traces_json(const pv_profile *profile) {
    json_t *list = json_array();
    pv_trace_info trace;
    for (size_t i = 0; pv_instr_trace_at(profile, i, &trace); i++) {
        json_t *hashes = json_array();
        for (size_t j = 0; j < trace.length; j++) json_array_append_new(hashes, json_count(trace.name_hashes[j]));
        json_array_append_new(list, json_pack("{s:o, s:o}", "weight", json_count(trace.weight), "name_hashes", hashes));
    }
    return list;
}

void describe_instr_profile(json_t *head, const pv_profile *profile) {
    json_t *ids = json_array();
    pv_string id;
    for (size_t i = 0; pv_instr_binary_id_at(profile, i, &id); i++) json_array_append_new(ids, json_hex(id));
    json_object_set_new(head, "flags", flags_json(pv_instr_flags(profile), flag_names));
    json_object_set_new(head, "binary_ids", ids);
    json_object_set_new(head, "traces_seen", json_count(pv_instr_traces_seen(profile)));
    json_object_set_new(head, "traces", traces_json(profile));
}

static json_t *counts_json(const uint64_t *counts, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_count(counts[i]));
    return list;
}

static json_t *value_json(const pv_profile *profile, pv_value_kind kind, pv_value value) {
    json_t *object;
    if (kind == PV_MEMOP_SIZE) object = json_pack("{s:o}", "size", json_count(value.value));
    else if (value.value) object = named_by_hash(profile, value.value);
    else object = json_pack("{s:b}", "external", true);
    json_object_set_new(object, "count", json_count(value.count));
    return object;
}

static json_t *sites_json(const pv_profile *profile, size_t function, pv_value_kind kind) {
    json_t *sites = json_array();
    const pv_value *values;
    size_t count;
    for (size_t i = 0; pv_instr_site_at(profile, function, kind, i, &values, &count); i++) {
        json_t *site = json_array();
        for (size_t j = 0; j < count; j++) json_array_append_new(site, value_json(profile, kind, values[j]));
        json_array_append_new(sites, site);
    }
    return sites;
}

json_t *instr_function_json(const pv_profile *profile, size_t index) {
    static const char *const site_keys[PV_VALUE_KINDS] = {"call_sites", "memop_sites", "vtable_sites"};
    pv_instr_function function;
    if (!pv_instr_function_at(profile, index, &function)) return json_null();
    json_t *object = named_by_hash(profile, function.name_hash);
    json_object_set_new(object, "hash", json_count(function.hash));
    json_object_set_new(object, "counters", counts_json(function.counters, function.counter_count));
    if (function.uniform_counters)
        json_object_set_new(object, "uniform_counters", counts_json(function.uniform_counters, function.counter_count));
    if (function.bitmap_size)
        json_object_set_new(object, "bitmap",
                            json_hex((pv_string){(const char *)function.bitmap, function.bitmap_size}));
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (function.site_count[kind]) json_object_set_new(object, site_keys[kind], sites_json(profile, index, kind));
    return object;
}

uint64_t instr_name_bytes(const pv_profile *profile, size_t index) {
    static const pv_value_kind named_kinds[] = {PV_CALL_TARGET, PV_VTABLE};
    pv_instr_function function;
    if (!pv_instr_function_at(profile, index, &function)) return 0;
    uint64_t bytes = function.name.size;
    const pv_value *values;
    size_t count;
    for (size_t k = 0; k < COUNT_OF(named_kinds); k++)
        for (size_t site = 0; pv_instr_site_at(profile, index, named_kinds[k], site, &values, &count); site++)
            for (size_t i = 0; i < count; i++) bytes += pv_profile_name(profile, values[i].value).size;
    return bytes;
}
