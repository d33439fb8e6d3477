#include "print/json_stream.h"

/* What an object takes, and what encoding a string does, in the time of copying one byte. */
enum { COST_OF_AN_OBJECT = 64, COST_OF_ENCODING = 1024, COST_OF_A_BYTE = 8, COST_OF_AN_ESCAPE = 192 };

static bool spend(json_stream *out, uint64_t cost) {
    out->over |= cost > out->allowance;
    if (!out->over) out->allowance -= cost;
    return !out->over;
}

static void pass_on(json_stream *out, const char *bytes, size_t size) {
    if (spend(out, size)) (void)fwrite(bytes, 1, size, out->file);
}

void stream_flush(json_stream *out) {
    pass_on(out, out->buffer, out->size);
    out->size = 0;
}

static inline void put(json_stream *out, const char *bytes, size_t size) {
    if (size > sizeof out->buffer - out->size) stream_flush(out);
    if (size > sizeof out->buffer) {
        pass_on(out, bytes, size);
        return;
    }
    memcpy(out->buffer + out->size, bytes, size);
    out->size += size;
}

static void start_value(json_stream *out, const char *key) {
    if (out->after_value) put(out, ", ", 2);
    out->after_value = true;
    if (!key) return;
    put(out, "\"", 1);
    put(out, key, strlen(key));
    put(out, "\": ", 3);
}

void stream_open(json_stream *out, const char *key, char bracket) {
    if (bracket == '{') spend(out, COST_OF_AN_OBJECT);
    start_value(out, key);
    put(out, &bracket, 1);
    out->after_value = false;
}

void stream_close(json_stream *out, char bracket) {
    put(out, &bracket, 1);
    out->after_value = true;
}

void stream_new_line(json_stream *out, bool item_follows) {
    if (out->after_value && item_follows) put(out, ",", 1);
    put(out, "\n", 1);
    out->after_value = false;
}

static void put_decimal(json_stream *out, uint64_t value) {
    decimal room;
    pv_string digits = spell_decimal(value, &room);
    put(out, digits.data, digits.size);
}

void stream_integer(json_stream *out, const char *key, uint64_t value) {
    start_value(out, key);
    put_decimal(out, value);
}

void stream_count(json_stream *out, const char *key, uint64_t value) {
    stream_open(out, key, '"');
    put_decimal(out, value);
    stream_close(out, '"');
}

void stream_hex(json_stream *out, const char *key, pv_string bytes) {
    static const char digits[] = "0123456789abcdef";
    stream_open(out, key, '"');
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = (uint8_t)bytes.data[i];
        put(out, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
    }
    stream_close(out, '"');
}

void stream_value(json_stream *out, const char *key, json_t *value, size_t flags) {
    start_value(out, key);
    stream_flush(out);
    if (out->over) json_decref(value);
    else print_json(out->file, value, flags);
}

static uint64_t cost_of_encoding(pv_string text, uint64_t escapes) {
    return COST_OF_ENCODING + ((uint64_t)text.size * COST_OF_A_BYTE) + (escapes * COST_OF_AN_ESCAPE);
}

uint64_t cost_of_streaming(pv_string text) {
    uint64_t escapes = count_json_escapes(text);
    return escapes ? cost_of_encoding(text, escapes) : text.size;
}

/* Prints a text that needs no escape. True if it is left to Jansson, and has been paid for. */
static bool needs_encoding(json_stream *out, const char *key, pv_string text) {
    if (out->over) return false;
    uint64_t escapes = count_json_escapes(text);
    if (escapes) return spend(out, cost_of_encoding(text, escapes));
    stream_open(out, key, '"');
    put(out, text.size ? text.data : "", text.size);
    stream_close(out, '"');
    return false;
}

void stream_text(json_stream *out, const char *key, pv_string text) {
    if (needs_encoding(out, key, text)) stream_value(out, key, json_text(text), 0);
}

void stream_name(json_stream *out, const char *key, pv_string name) {
    if (!needs_encoding(out, key, name)) return;
    json_t *members = json_object();
    json_set_name(members, key, name);
    stream_value(out, NULL, members, JSON_EMBED);
}
