#include "harness/content.h"

static uint64_t site_digest(const pv_profile *profile, size_t function, pv_value_kind kind, size_t site,
                            bool described) {
    const pv_value *values = NULL;
    size_t count = 0;
    pvf_require(NULL, pv_instr_site_at(profile, function, kind, site, &values, &count), "a declared site is there");
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pvf_mix(pvf_mix(0, described || kind == PV_MEMOP_SIZE ? values[i].value : 0), values[i].count);
    return sum;
}

static uint64_t instr_function_digest(const pv_profile *profile, size_t index, const pv_instr_function *function,
                                      bool described) {
    pvf_require(NULL, pv_name_hash(function->name) == function->name_hash, "a function's name has its hash");
    uint64_t digest = pvf_mix(pvf_mix(0, function->name_hash), function->hash);
    /* The counters behind a mark mean nothing, and releases before 16 want the mark in each. */
    bool marked = function->counters[0] >= PV_MARK_WARM;
    for (size_t i = 0; i < function->counter_count; i++)
        digest = pvf_mix(digest, marked ? PV_MARK_HOT : function->counters[i]);
    if (described) digest = pvf_mix(digest, function->counters[0]);
    digest = pvf_mix_bytes(digest, (pv_string){(const char *)function->bitmap, function->bitmap_size});
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (size_t site = 0; site < function->site_count[kind]; site++)
            digest = pvf_mix(pvf_mix(digest, kind), site_digest(profile, index, kind, site, described));
    return digest;
}

static uint64_t trace_digest(const pv_trace_info *trace) {
    uint64_t digest = pvf_mix(0, trace->weight);
    for (size_t i = 0; i < trace->length; i++) digest = pvf_mix(digest, trace->name_hashes[i]);
    return digest;
}

static uint64_t mix_place(uint64_t digest, uint64_t name_hash, pv_sample_location location) {
    return pvf_mix(pvf_mix(pvf_mix(digest, name_hash), location.line), location.discriminator);
}

static uint64_t body_digest(const pv_profile *profile, const pv_sample_body *body, bool described) {
    uint64_t sum = pvf_mix(0, body->head);
    if (described) sum = pvf_mix(pvf_mix(pvf_mix(sum, body->total), body->checksum), body->attributes);
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++)
        sum += pvf_mix(mix_place(entry.kind, entry.name_hash, entry.location), entry.count);
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++)
        sum += body_digest(profile, &callee, described);
    return mix_place(sum, body->name_hash, body->location);
}

static uint64_t sample_function_digest(const pv_profile *profile, size_t index, const pv_sample_body *function,
                                       bool described) {
    uint64_t digest = body_digest(profile, function, described);
    pv_sample_frame caller;
    for (size_t i = 0; pv_sample_caller_at(profile, index, i, &caller); i++)
        digest = mix_place(digest, caller.name_hash, caller.location);
    return digest;
}

static uint64_t mix_stack(uint64_t digest, const pv_profile *profile, pv_memprof_stack stack) {
    pv_memprof_frame frame;
    for (size_t i = 0; i < stack.depth; i++) {
        pvf_require(NULL, pv_memprof_frame_at(profile, stack.frames[i], &frame), "a stack's frame is there");
        digest = pvf_mix(pvf_mix(pvf_mix(pvf_mix(digest, frame.guid), frame.line_offset), frame.column), frame.inlined);
    }
    return digest;
}

static uint64_t memory_record_digest(const pv_profile *profile, size_t index, uint64_t guid) {
    uint64_t digest = pvf_mix(0, guid);
    pv_memprof_allocation site;
    for (size_t i = 0; pv_memprof_allocation_at(profile, index, i, &site); i++) {
        digest = mix_stack(digest, profile, site.stack);
        /* The last two fields describe a histogram, which only a raw file holds. */
        for (int field = PV_MEM_ALLOC_COUNT; field < PV_MEM_ACCESS_HISTOGRAM_SIZE; field++)
            digest = pvf_mix(digest, site.block.values[field]);
    }
    pv_memprof_call_site call;
    for (size_t i = 0; pv_memprof_call_site_at(profile, index, i, &call); i++) {
        digest = pvf_mix(mix_stack(digest, profile, call.stack), call.callee_count);
        for (size_t k = 0; k < call.callee_count; k++) digest = pvf_mix(digest, call.callees[k]);
    }
    return digest;
}

static uint64_t memory_digest(const pv_profile *profile) {
    uint64_t sum = 0;
    pv_memprof_record record;
    for (size_t i = 0; pv_memprof_record_at(profile, i, &record); i++)
        sum += memory_record_digest(profile, i, record.guid);
    pv_memprof_access access;
    for (size_t i = 0; pv_memprof_access_at(profile, i, &access); i++) {
        uint64_t digest = pvf_mix(pvf_mix_bytes(access.string_hash, access.symbol), access.count);
        pv_memprof_location location;
        for (size_t k = 0; pv_memprof_location_at(profile, i, k, &location); k++)
            digest = pvf_mix(pvf_mix_bytes(digest, location.file), location.line);
        sum += digest;
    }
    pv_string symbol;
    uint64_t hash;
    for (size_t i = 0; pv_memprof_cold_symbol_at(profile, i, &symbol); i++) sum += pvf_mix_bytes(2, symbol);
    for (size_t i = 0; pv_memprof_cold_hash_at(profile, i, &hash); i++) sum += pvf_mix(3, hash);
    return sum;
}

static uint64_t functions_digest(const pv_profile *profile, bool described) {
    /* A memory profile's records count as functions only while it stands alone. */
    uint64_t sum = pvf_mix(0, pv_profile_family(profile) == PV_MEMPROF ? 0 : pv_profile_function_count(profile));
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        sum += instr_function_digest(profile, i, &function, described);
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(profile, i, &body); i++)
        sum += sample_function_digest(profile, i, &body, described);
    return sum;
}

uint64_t pvf_measurements(const pv_profile *profile) {
    uint64_t sum = functions_digest(profile, false) + memory_digest(profile);
    pv_trace_info trace;
    for (size_t i = 0; pv_instr_trace_at(profile, i, &trace); i++) sum += trace_digest(&trace);
    return sum;
}

uint64_t pvf_descriptions(const pv_profile *profile) {
    /* The MemProf flag goes with its section, whose loss is one of data. */
    uint64_t sum = pvf_mix(functions_digest(profile, true), pv_instr_flags(profile) & ~PV_INSTR_MEMPROF);
    pv_string text;
    for (size_t i = 0; pv_sample_symbol_at(profile, i, &text); i++) sum += pvf_mix_bytes(1, text);
    for (size_t i = 0; pv_instr_binary_id_at(profile, i, &text); i++) sum += pvf_mix_bytes(0, text);
    return sum;
}
