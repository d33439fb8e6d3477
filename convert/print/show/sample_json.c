/* llvm-profdata's JSON for samples. Its counts are bare numbers of up to 64 bits, which Jansson cannot hold, so only
 * the strings go through that. */
#include "print/show/sample_walk.h"

typedef struct json_listing {
    printer *out;
    const sample_walk *walk;
    size_t depth;
    bool after_item;
} json_listing;

static void start_line(json_listing *json) {
    put_text(json->out, "\n");
    put_spaces(json->out, 2 * json->depth);
}

/* `key` is NULL within an array. */
static void start_item(json_listing *json, const char *key) {
    if (json->after_item) put_text(json->out, ",");
    if (json->depth) start_line(json);
    json->after_item = true;
    if (!key) return;
    put_text(json->out, "\"");
    put_text(json->out, key);
    put_text(json->out, "\": ");
}

static void open_item(json_listing *json, const char *key, const char *bracket) {
    start_item(json, key);
    put_text(json->out, bracket);
    json->depth++;
    json->after_item = false;
}

static void close_item(json_listing *json, const char *bracket) {
    json->depth--;
    if (json->after_item) start_line(json);
    put_text(json->out, bracket);
    json->after_item = true;
}

static void number_item(json_listing *json, const char *key, uint64_t number) {
    start_item(json, key);
    put_number(json->out, "", number);
}

static void name_item(json_listing *json, const char *key, uint64_t name_hash) {
    decimal room;
    start_item(json, key);
    put_json_string(json->out, spell_sampled_name(json->walk, name_hash, &room));
}

static void open_at(json_listing *json, pv_sample_location location) {
    open_item(json, NULL, "{");
    number_item(json, "line", location.line);
    if (location.discriminator) number_item(json, "discriminator", location.discriminator);
}

static void list_line(json_listing *json, const body_parts *parts, size_t index) {
    const pv_sample_entry *line = &parts->entries[index];
    size_t end = end_of_run(parts, index + 1, PV_ENTRY_TARGET, line->location);
    open_at(json, line->location);
    number_item(json, "samples", line->count);
    if (end > index + 1) open_item(json, "calls", "[");
    for (size_t i = index + 1; i < end; i++) {
        open_item(json, NULL, "{");
        name_item(json, "function", parts->entries[i].name_hash);
        number_item(json, "samples", parts->entries[i].count);
        close_item(json, "}");
    }
    if (end > index + 1) close_item(json, "]");
    close_item(json, "}");
}

static void list_body(json_listing *json, const pv_sample_body *body, bool outermost) {
    if (json->out->over) return;
    body_parts parts = parts_of(json->walk, body);
    open_item(json, NULL, "{");
    name_item(json, "name", body->name_hash);
    number_item(json, "total", body->total);
    if (outermost) number_item(json, "head", body->head);
    if (parts.line_count) open_item(json, "body", "[");
    for (size_t i = 0; i < parts.entry_count; i++)
        if (parts.entries[i].kind == PV_ENTRY_LINE) list_line(json, &parts, i);
    if (parts.line_count) close_item(json, "]");
    if (parts.callee_count) open_item(json, "callsites", "[");
    for (size_t i = 0; i < parts.callee_count; i++) {
        open_at(json, parts.callees[i].location);
        open_item(json, "samples", "[");
        list_body(json, &parts.callees[i], false);
        close_item(json, "]");
        close_item(json, "}");
    }
    if (parts.callee_count) close_item(json, "]");
    close_item(json, "}");
    free_parts(&parts);
}

void show_samples_as_json(printer *out, const sample_walk *walk, const ranked_function *ranked) {
    json_listing json = {.out = out, .walk = walk};
    open_item(&json, NULL, "[");
    for (size_t i = 0; i < pv_profile_function_count(walk->profile); i++) {
        pv_sample_body body;
        pv_sample_function_at(walk->profile, ranked[i].index, &body);
        list_body(&json, &body, true);
    }
    close_item(&json, "]");
    put_text(out, "\n");
}
