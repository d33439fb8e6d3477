#include "print/profile_json.h"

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

void describe_instr_profile(json_stream *out, const pv_profile *profile) {
    pv_string id;
    pv_trace_info trace;
    stream_flags(out, pv_instr_flags(profile), flag_names);
    stream_open(out, "binary_ids", '[');
    for (size_t i = 0; pv_instr_binary_id_at(profile, i, &id); i++) stream_hex(out, NULL, id);
    stream_close(out, ']');
    stream_count(out, "traces_seen", pv_instr_traces_seen(profile));
    stream_open(out, "traces", '[');
    for (size_t i = 0; pv_instr_trace_at(profile, i, &trace); i++) {
        stream_open(out, NULL, '{');
        stream_count(out, "weight", trace.weight);
        stream_counts(out, "name_hashes", trace.name_hashes, trace.length);
        stream_close(out, '}');
    }
    stream_close(out, ']');
}

static void stream_site_value(json_stream *out, const pv_profile *profile, pv_value_kind kind, pv_value value) {
    stream_open(out, NULL, '{');
    if (kind == PV_MEMOP_SIZE) stream_count(out, "size", value.value);
    else if (value.value) stream_name_and_hash(out, profile, value.value);
    else stream_bool(out, "external", true);
    stream_count(out, "count", value.count);
    stream_close(out, '}');
}

static void stream_sites(json_stream *out, const pv_profile *profile, size_t function, pv_value_kind kind) {
    static const char *const keys[PV_VALUE_KINDS] = {"call_sites", "memop_sites", "vtable_sites"};
    const pv_value *values;
    size_t count;
    stream_open(out, keys[kind], '[');
    for (size_t i = 0; pv_instr_site_at(profile, function, kind, i, &values, &count); i++) {
        stream_open(out, NULL, '[');
        for (size_t j = 0; j < count; j++) stream_site_value(out, profile, kind, values[j]);
        stream_close(out, ']');
    }
    stream_close(out, ']');
}

void describe_instr_function(json_stream *out, const pv_profile *profile, size_t index) {
    pv_instr_function function;
    if (!pv_instr_function_at(profile, index, &function)) return;
    stream_name_and_hash(out, profile, function.name_hash);
    stream_count(out, "hash", function.hash);
    stream_counts(out, "counters", function.counters, function.counter_count);
    if (function.uniform_counters)
        stream_counts(out, "uniform_counters", function.uniform_counters, function.counter_count);
    if (function.bitmap_size)
        stream_hex(out, "bitmap", (pv_string){(const char *)function.bitmap, function.bitmap_size});
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (function.site_count[kind]) stream_sites(out, profile, index, kind);
}
