/* llvm-profdata's JSON for samples. */
#include "print/json_stream.h"
#include "print/show/sample_walk.h"

static void list_name(json_stream *json, const sample_walk *walk, const char *key, uint64_t name_hash) {
    decimal room;
    stream_text(json, key, spell_sampled_name(walk, name_hash, &room));
}

static void open_at(json_stream *json, pv_sample_location location) {
    stream_open(json, NULL, '{');
    stream_integer(json, "line", location.line);
    if (location.discriminator) stream_integer(json, "discriminator", location.discriminator);
}

static void list_line(json_stream *json, const sample_walk *walk, const body_parts *parts, size_t index) {
    const pv_sample_entry *line = &parts->entries[index];
    size_t end = end_of_run(parts, index + 1, PV_ENTRY_TARGET, line->location);
    open_at(json, line->location);
    stream_integer(json, "samples", line->count);
    if (end > index + 1) stream_open(json, "calls", '[');
    for (size_t i = index + 1; i < end; i++) {
        stream_open(json, NULL, '{');
        list_name(json, walk, "function", parts->entries[i].name_hash);
        stream_integer(json, "samples", parts->entries[i].count);
        stream_close(json, '}');
    }
    if (end > index + 1) stream_close(json, ']');
    stream_close(json, '}');
}

static void list_body(json_stream *json, const sample_walk *walk, const pv_sample_body *body, bool outermost) {
    if (json->over) return;
    body_parts parts = parts_of(walk, body);
    stream_open(json, NULL, '{');
    list_name(json, walk, "name", body->name_hash);
    stream_integer(json, "total", body->total);
    if (outermost) stream_integer(json, "head", body->head);
    if (parts.line_count) stream_open(json, "body", '[');
    for (size_t i = 0; i < parts.entry_count; i++)
        if (parts.entries[i].kind == PV_ENTRY_LINE) list_line(json, walk, &parts, i);
    if (parts.line_count) stream_close(json, ']');
    if (parts.callee_count) stream_open(json, "callsites", '[');
    for (size_t i = 0; i < parts.callee_count; i++) {
        open_at(json, parts.callees[i].location);
        stream_open(json, "samples", '[');
        list_body(json, walk, &parts.callees[i], false);
        stream_close(json, ']');
        stream_close(json, '}');
    }
    if (parts.callee_count) stream_close(json, ']');
    stream_close(json, '}');
    free_parts(&parts);
}

void show_samples_as_json(printer *out, const sample_walk *walk, const ranked_function *ranked) {
    json_stream json;
    begin_llvm_json(&json, out);
    stream_open(&json, NULL, '[');
    for (size_t i = 0; i < pv_profile_function_count(walk->profile); i++) {
        pv_sample_body body;
        pv_sample_function_at(walk->profile, ranked[i].index, &body);
        list_body(&json, walk, &body, true);
    }
    stream_close(&json, ']');
    stream_new_line(&json, false);
    end_llvm_json(&json, out);
}
