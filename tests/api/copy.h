/* Copies a profile into a draft, through the public header alone. */
#ifndef PVT_API_COPY_H
#define PVT_API_COPY_H

#include "support/memory.h"

#include <inttypes.h>

static inline void copy_sites(pv_draft *draft, const pv_profile *from, size_t function, pv_value_kind kind) {
    const pv_value *values;
    size_t count;
    for (size_t site = 0; pv_instr_site_at(from, function, kind, site, &values, &count); site++) {
        pv_draft_add_site(draft, kind, values, count);
        for (size_t i = 0; kind != PV_MEMOP_SIZE && i < count; i++) {
            pv_string name = pv_profile_name(from, values[i].value);
            if (name.data) pv_draft_add_name(draft, kind, name);
        }
    }
}

static inline void copy_records(pv_draft *draft, const pv_profile *from) {
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(from, i, &function); i++) {
        pv_draft_add_record(draft, function.name, function.hash, function.counters, function.counter_count);
        if (function.bitmap_size) pv_draft_set_bitmap(draft, function.bitmap, function.bitmap_size);
        for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) copy_sites(draft, from, i, kind);
    }
    pv_string id;
    for (size_t i = 0; pv_instr_binary_id_at(from, i, &id); i++) pv_draft_add_binary_id(draft, id);
    pv_trace_info trace;
    for (size_t i = 0; pv_instr_trace_at(from, i, &trace); i++)
        pv_draft_add_trace(draft, trace.weight, trace.name_hashes, trace.length);
}

static inline pv_string name_or_guid(const pv_profile *from, uint64_t hash) {
    pv_string name = pv_profile_name(from, hash);
    return name.data ? name : pv_string_of(pvt_format("%" PRIu64, hash));
}

static inline void copy_body(pv_draft *draft, const pv_profile *from, const pv_sample_body *body) {
    pv_draft_set_metadata(draft, body->checksum, body->attributes);
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(from, body, i, &entry); i++) {
        if (entry.kind == PV_ENTRY_LINE) pv_draft_add_line(draft, entry.location, entry.count);
        else pv_draft_add_target(draft, entry.kind, entry.location, name_or_guid(from, entry.name_hash), entry.count);
    }
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(from, body, i, &callee); i++) {
        pv_draft_begin_callee(draft, callee.location, name_or_guid(from, callee.name_hash), callee.total);
        copy_body(draft, from, &callee);
        pv_draft_end_callee(draft);
    }
}

static inline void copy_samples(pv_draft *draft, const pv_profile *from) {
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(from, i, &body); i++) {
        pv_draft_caller *callers = pvt_alloc(body.caller_count * sizeof *callers);
        pv_sample_frame frame;
        for (size_t k = 0; pv_sample_caller_at(from, i, k, &frame); k++)
            callers[k] = (pv_draft_caller){name_or_guid(from, frame.name_hash), frame.location};
        pv_draft_begin_function(draft, name_or_guid(from, body.name_hash), body.total, body.head, callers,
                                body.caller_count);
        copy_body(draft, from, &body);
    }
}

static inline pv_status copy_profile(pv_context *context, const pv_profile *from, pv_profile **copy) {
    pv_draft_options options = {.size = sizeof options,
                                .family = pv_profile_family(from),
                                .flags = (pv_instr_flags(from) & ~(PV_INSTR_MEMPROF | PV_INSTR_DEBUG_INFO)) |
                                         pv_sample_flags(from),
                                .traces_seen = pv_instr_traces_seen(from)};
    pv_draft *draft;
    *copy = NULL;
    pv_status status = pv_draft_new(context, &options, &draft);
    if (status != PV_OK) return status;
    copy_records(draft, from);
    copy_samples(draft, from);
    pvt_copy_memory(draft, from);
    status = pv_draft_finish(draft, copy);
    pv_draft_free(draft);
    return status;
}

#endif
