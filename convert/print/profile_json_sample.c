#include "print/profile_json.h"

void describe_sample_profile(json_stream *out, const pv_profile *profile) {
    static const flag_name names[] = {
        {PV_SAMPLE_CONTEXTS, "contexts"},
        {PV_SAMPLE_PROBES, "probes"},
        {PV_SAMPLE_PRE_INLINED, "pre_inlined"},
        {PV_SAMPLE_FS_DISCRIMINATORS, "fs_discriminators"},
        {PV_SAMPLE_PARTIAL, "partial"},
        {PV_SAMPLE_MD5, "md5"},
        {0},
    };
    pv_string symbol;
    stream_flags(out, pv_sample_flags(profile), names);
    stream_open(out, "symbols", '[');
    for (size_t i = 0; pv_sample_symbol_at(profile, i, &symbol); i++) stream_text(out, NULL, symbol);
    stream_close(out, ']');
}

static void stream_location(json_stream *out, pv_sample_location location) {
    stream_integer(out, "line", location.line);
    stream_integer(out, "discriminator", location.discriminator);
}

/* Starts an item of a list that its owner has only if it is not empty. `count` is the number of items so far. */
static void open_named(json_stream *out, const char *list, size_t count, const pv_profile *profile,
                       uint64_t name_hash) {
    if (count == 0) stream_open(out, list, '[');
    stream_open(out, NULL, '{');
    stream_name_and_hash(out, profile, name_hash);
}

static void close_list(json_stream *out, size_t count) {
    if (count > 0) stream_close(out, ']');
}

/* A line's call targets are the entries that follow it. */
static void stream_targets(json_stream *out, const pv_profile *profile, const pv_sample_body *body, size_t first) {
    pv_sample_entry entry;
    size_t count = 0;
    while (pv_sample_entry_at(profile, body, first + count, &entry) && entry.kind == PV_ENTRY_TARGET) {
        open_named(out, "targets", count++, profile, entry.name_hash);
        stream_count(out, "count", entry.count);
        stream_close(out, '}');
    }
    close_list(out, count);
}

static void stream_entries(json_stream *out, const pv_profile *profile, const pv_sample_body *body) {
    pv_sample_entry entry;
    stream_open(out, "lines", '[');
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++) {
        if (entry.kind != PV_ENTRY_LINE) continue;
        stream_open(out, NULL, '{');
        stream_location(out, entry.location);
        stream_count(out, "count", entry.count);
        stream_targets(out, profile, body, i + 1);
        stream_close(out, '}');
    }
    stream_close(out, ']');
    size_t vtables = 0;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++) {
        if (entry.kind != PV_ENTRY_VTABLE) continue;
        open_named(out, "vtables", vtables++, profile, entry.name_hash);
        stream_location(out, entry.location);
        stream_count(out, "count", entry.count);
        stream_close(out, '}');
    }
    close_list(out, vtables);
}

static void stream_body(json_stream *out, const pv_profile *profile, const pv_sample_body *body) {
    stream_count(out, "total", body->total);
    if (body->checksum) stream_count(out, "checksum", body->checksum);
    if (body->attributes) stream_integer(out, "attributes", body->attributes);
    stream_entries(out, profile, body);
    pv_sample_body callee;
    for (size_t i = 0; !out->over && pv_sample_callee_at(profile, body, i, &callee); i++) {
        open_named(out, "callees", i, profile, callee.name_hash);
        stream_location(out, callee.location);
        stream_body(out, profile, &callee);
        stream_close(out, '}');
    }
    close_list(out, body->callee_count);
}

void describe_sample_function(json_stream *out, const pv_profile *profile, size_t index) {
    pv_sample_body function;
    if (!pv_sample_function_at(profile, index, &function)) return;
    stream_name_and_hash(out, profile, function.name_hash);
    pv_sample_frame caller;
    for (size_t i = 0; pv_sample_caller_at(profile, index, i, &caller); i++) {
        open_named(out, "callers", i, profile, caller.name_hash);
        stream_location(out, caller.location);
        stream_close(out, '}');
    }
    close_list(out, function.caller_count);
    stream_count(out, "head", function.head);
    stream_body(out, profile, &function);
}
