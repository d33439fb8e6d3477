#include "print/json.h"

#include "print/escape.h"

json_t *json_count(uint64_t value) { return json_sprintf("%" PRIu64, value); }

json_t *json_taking(char *text) {
    json_t *string = json_string(text);
    free(text);
    return string;
}

json_t *json_hex(pv_string bytes) { return json_taking(hex_of(bytes)); }

/* NULL if it is not UTF-8. */
static json_t *exact_text(pv_string text) { return json_stringn(text.size ? text.data : "", text.size); }

json_t *json_text(pv_string text) {
    json_t *exact = exact_text(text);
    return exact ? exact : json_taking(escaped(text));
}

void json_set_name(json_t *object, const char *key, pv_string name) {
    if (json_object_set_new(object, key, exact_text(name)) == 0) return;
    json_object_set_new(object, key, json_text(name));
    char *hex_key = format_text("%s_hex", key);
    json_object_set_new(object, hex_key, json_hex(name));
    free(hex_key);
}

void print_json(FILE *stream, json_t *value, size_t flags) {
    /* In ASCII, so that no name can act on a terminal. */
    json_dumpf(value, stream, flags | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    json_decref(value);
}
