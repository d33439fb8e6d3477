#include "print/profile_json.h"

static void stream_frames(json_stream *out, const pv_profile *profile, pv_memprof_stack stack) {
    pv_memprof_frame frame;
    stream_open(out, "frames", '[');
    for (size_t i = 0; i < stack.depth && !out->over && pv_memprof_frame_at(profile, stack.frames[i], &frame); i++) {
        stream_open(out, NULL, '{');
        stream_name_and_hash(out, profile, frame.guid);
        stream_integer(out, "line_offset", frame.line_offset);
        stream_integer(out, "column", frame.column);
        stream_bool(out, "inlined", frame.inlined);
        stream_close(out, '}');
    }
    stream_close(out, ']');
}

static void stream_allocation(json_stream *out, const pv_profile *profile, const pv_memprof_allocation *site) {
    const pv_memprof_block *block = &site->block;
    stream_open(out, NULL, '{');
    stream_frames(out, profile, site->stack);
    stream_open(out, "statistics", '{');
    for (pv_memprof_field field = PV_MEM_ALLOC_COUNT; field < PV_MEM_ACCESS_HISTOGRAM; field++)
        if (block->fields & PV_MEM_BIT(field)) stream_count(out, pv_memprof_field_name(field), block->values[field]);
    stream_close(out, '}');
    if (block->histogram_size) stream_counts(out, "histogram", block->histogram, block->histogram_size);
    stream_close(out, '}');
}

static void stream_record(json_stream *out, const pv_profile *profile, size_t index, uint64_t guid) {
    pv_memprof_allocation allocation;
    pv_memprof_call_site call_site;
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_name_and_hash(out, profile, guid);
    stream_open(out, "allocations", '[');
    for (size_t i = 0; !out->over && pv_memprof_allocation_at(profile, index, i, &allocation); i++)
        stream_allocation(out, profile, &allocation);
    stream_close(out, ']');
    stream_open(out, "call_sites", '[');
    for (size_t i = 0; !out->over && pv_memprof_call_site_at(profile, index, i, &call_site); i++) {
        stream_open(out, NULL, '{');
        stream_frames(out, profile, call_site.stack);
        if (call_site.callee_count) stream_counts(out, "callees", call_site.callees, call_site.callee_count);
        stream_close(out, '}');
    }
    stream_close(out, ']');
    stream_close(out, '}');
}

static void stream_access(json_stream *out, const pv_profile *profile, size_t index, const pv_memprof_access *access) {
    pv_memprof_location location;
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    if (access->symbol.data) stream_name(out, "symbol", access->symbol);
    else stream_count(out, "string_hash", access->string_hash);
    stream_count(out, "count", access->count);
    stream_open(out, "locations", '[');
    for (size_t i = 0; !out->over && pv_memprof_location_at(profile, index, i, &location); i++) {
        stream_open(out, NULL, '{');
        stream_name(out, "file", location.file);
        stream_integer(out, "line", location.line);
        stream_close(out, '}');
    }
    stream_close(out, ']');
    stream_close(out, '}');
}

static void stream_data(json_stream *out, const pv_profile *profile) {
    pv_memprof_access access;
    pv_string symbol;
    uint64_t hash;
    stream_open(out, "data_accesses", '[');
    for (size_t i = 0; pv_memprof_access_at(profile, i, &access); i++) stream_access(out, profile, i, &access);
    stream_close(out, ']');
    stream_open(out, "cold_symbols", '[');
    for (size_t i = 0; pv_memprof_cold_symbol_at(profile, i, &symbol); i++) stream_text(out, NULL, symbol);
    stream_close(out, ']');
    stream_open(out, "cold_string_hashes", '[');
    for (size_t i = 0; pv_memprof_cold_hash_at(profile, i, &hash); i++) stream_count(out, NULL, hash);
    stream_close(out, ']');
}

void describe_memory_profile(json_stream *out, const pv_profile *profile) {
    pv_memprof_outline outline = pv_memprof_outline_of(profile);
    pv_memprof_record record;
    if (!outline.present) return;
    stream_open(out, "memory", '{');
    if (outline.has_section_version) stream_integer(out, "version", outline.section_version);
    stream_count(out, "total_bytes", pv_memprof_total_bytes(profile));
    stream_open(out, "records", '[');
    for (size_t i = 0; !out->over && !ferror(out->file) && pv_memprof_record_at(profile, i, &record); i++)
        stream_record(out, profile, i, record.guid);
    stream_close(out, ']');
    stream_data(out, profile);
    stream_close(out, '}');
}
