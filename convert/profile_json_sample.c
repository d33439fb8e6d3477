#include "profile_json.h"

void describe_sample_profile(json_t *head, const pv_profile *profile) {
    static const flag_name names[] = {
        {PV_SAMPLE_CONTEXTS, "contexts"},
        {PV_SAMPLE_PROBES, "probes"},
        {PV_SAMPLE_PRE_INLINED, "pre_inlined"},
        {PV_SAMPLE_FS_DISCRIMINATORS, "fs_discriminators"},
        {PV_SAMPLE_PARTIAL, "partial"},
        {PV_SAMPLE_MD5, "md5"},
        {0},
    };
    json_t *symbols = json_array();
    pv_string symbol;
    for (size_t i = 0; pv_sample_symbol_at(profile, i, &symbol); i++) json_array_append_new(symbols, json_text(symbol));
    json_object_set_new(head, "flags", flags_json(pv_sample_flags(profile), names));
    json_object_set_new(head, "symbols", symbols);
}

static json_t *placed(json_t *object, pv_sample_location location) {
    json_object_set_new(object, "line", json_integer(location.line));
    json_object_set_new(object, "discriminator", json_integer(location.discriminator));
    return object;
}

static json_t *counted(json_t *object, uint64_t count) {
    json_object_set_new(object, "count", json_count(count));
    return object;
}

/* Adds to a list that the object has only once it is not empty. */
static void append_to(json_t *object, const char *key, json_t *item) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

static void set_entries(json_t *object, const pv_profile *profile, const pv_sample_body *body) {
    json_t *lines = json_array();
    json_t *line = NULL;
    json_object_set_new(object, "lines", lines);
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++) {
        if (entry.kind == PV_ENTRY_LINE) {
            line = counted(placed(json_object(), entry.location), entry.count);
            json_array_append_new(lines, line);
            continue;
        }
        json_t *item = named_by_hash(profile, entry.name_hash);
        if (entry.kind == PV_ENTRY_TARGET) append_to(line, "targets", counted(item, entry.count));
        else append_to(object, "vtables", counted(placed(item, entry.location), entry.count));
    }
}

static json_t *with_body(json_t *object, const pv_profile *profile, const pv_sample_body *body) {
    json_object_set_new(object, "total", json_count(body->total));
    if (body->checksum) json_object_set_new(object, "checksum", json_count(body->checksum));
    if (body->attributes) json_object_set_new(object, "attributes", json_integer(body->attributes));
    set_entries(object, profile, body);
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++)
        append_to(object, "callees",
                  with_body(placed(named_by_hash(profile, callee.name_hash), callee.location), profile, &callee));
    return object;
}

json_t *sample_function_json(const pv_profile *profile, size_t index) {
    pv_sample_body function;
    if (!pv_sample_function_at(profile, index, &function)) return json_null();
    json_t *object = named_by_hash(profile, function.name_hash);
    pv_sample_frame caller;
    for (size_t i = 0; pv_sample_caller_at(profile, index, i, &caller); i++)
        append_to(object, "callers", placed(named_by_hash(profile, caller.name_hash), caller.location));
    json_object_set_new(object, "head", json_count(function.head));
    return with_body(object, profile, &function);
}

static uint64_t name_bytes_in(const pv_profile *profile, const pv_sample_body *body) {
    uint64_t bytes = pv_profile_name(profile, body->name_hash).size;
    pv_sample_entry entry;
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++)
        if (entry.kind != PV_ENTRY_LINE) bytes += pv_profile_name(profile, entry.name_hash).size;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++) bytes += name_bytes_in(profile, &callee);
    return bytes;
}

uint64_t sample_name_bytes(const pv_profile *profile, size_t index) {
    pv_sample_body function;
    if (!pv_sample_function_at(profile, index, &function)) return 0;
    uint64_t bytes = name_bytes_in(profile, &function);
    pv_sample_frame caller;
    for (size_t i = 0; pv_sample_caller_at(profile, index, i, &caller); i++)
        bytes += pv_profile_name(profile, caller.name_hash).size;
    return bytes;
}
