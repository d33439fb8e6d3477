#include "print/json_stream.h"

#include "os/posix_text.h"
#include "print/escape.h"
#include "util/numbers.h"

/* The allowance bounds time as well as size. These costs are in the time that copying one byte takes. */
enum { COST_OF_AN_OBJECT = 64, COST_OF_ENCODING = 1024, COST_OF_A_BYTE = 8, COST_OF_AN_ESCAPE = 192 };
/* A listing repeats a name wherever it is used, so there a lower price must do, or real profiles would be refused. */
enum { COST_OF_A_LISTED_ESCAPE = 16 };

static bool spend(json_stream *out, uint64_t cost) {
    out->over |= cost > out->allowance;
    if (!out->over) out->allowance -= cost;
    return !out->over;
}

void stream_flush(json_stream *out) {
    if (spend(out, out->size)) (void)fwrite(out->buffer, 1, out->size, out->file);
    out->size = 0;
}

void begin_llvm_json(json_stream *out, printer *listing) {
    *out = (json_stream){.file = flushed_stream(listing),
                         .allowance = listing->allowance,
                         .indented = true,
                         .keeps_utf8 = !listing->escapes,
                         .over = listing->over};
}

void end_llvm_json(json_stream *out, printer *listing) {
    stream_flush(out);
    listing->allowance = out->allowance;
    listing->over = out->over;
}

static inline void put(json_stream *out, const char *bytes, size_t size) {
    while (size > sizeof out->buffer - out->size) {
        if (out->over) return;
        size_t room = sizeof out->buffer - out->size;
        memcpy(out->buffer + out->size, bytes, room);
        out->size += room;
        bytes += room;
        size -= room;
        stream_flush(out);
    }
    memcpy(out->buffer + out->size, bytes, size);
    out->size += size;
}

static void start_indented_line(json_stream *out) {
    static const char spaces[] = "                                                                ";
    put(out, "\n", 1);
    for (size_t left = 2 * out->depth, size; left; left -= size) {
        size = left < sizeof spaces - 1 ? left : sizeof spaces - 1;
        put(out, spaces, size);
    }
}

static void start_value(json_stream *out, const char *key) {
    if (out->after_value && out->indented) put(out, ",", 1);
    else if (out->after_value) put(out, ", ", 2);
    if (out->indented && out->depth) start_indented_line(out);
    out->after_value = true;
    if (!key) return;
    put(out, "\"", 1);
    put(out, key, strlen(key));
    put(out, "\": ", 3);
}

void stream_open(json_stream *out, const char *key, char bracket) {
    if (bracket == '{' && !out->indented) spend(out, COST_OF_AN_OBJECT);
    start_value(out, key);
    put(out, &bracket, 1);
    out->depth++;
    out->after_value = false;
}

void stream_close(json_stream *out, char bracket) {
    out->depth--;
    if (out->indented && out->after_value) start_indented_line(out);
    put(out, &bracket, 1);
    out->after_value = true;
}

void stream_new_line(json_stream *out, bool item_follows) {
    if (out->after_value && item_follows) put(out, ",", 1);
    put(out, "\n", 1);
    out->after_value = false;
}

void stream_end(json_stream *out) {
    stream_close(out, '}');
    stream_new_line(out, false);
    stream_flush(out);
}

void stream_bool(json_stream *out, const char *key, bool value) {
    const char *word = value ? "true" : "false";
    start_value(out, key);
    put(out, word, strlen(word));
}

void stream_real(json_stream *out, const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.10g", value);
    char *exponent = strchr(text, 'e');
    if (exponent)
        snprintf(exponent + 1, sizeof "-308", "%hd", (short)strtol(exponent + 1, NULL, 10)); /* 1e-5, not 1e-05 */
    start_value(out, key);
    put(out, text, strlen(text));
    if (!strpbrk(text, ".e")) put(out, ".0", 2);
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

static void start_string(json_stream *out, const char *key) {
    start_value(out, key);
    put(out, "\"", 1);
}

void stream_count(json_stream *out, const char *key, uint64_t value) {
    start_string(out, key);
    put_decimal(out, value);
    put(out, "\"", 1);
}

void stream_hex(json_stream *out, const char *key, pv_string bytes) {
    static const char digits[] = "0123456789abcdef";
    start_string(out, key);
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = (uint8_t)bytes.data[i];
        put(out, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
    }
    put(out, "\"", 1);
}

static uint8_t needs_escape(char character) {
    uint8_t byte = (uint8_t)character;
    return (uint8_t)((byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\'));
}

static size_t count_escapes(pv_string text) {
    enum { BLOCK = 32 }; /* compilers vectorize a loop of a fixed length */
    size_t count = 0;
    size_t at = 0;
    for (; text.size - at >= BLOCK; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++) in_block += needs_escape(text.data[at + i]);
        count += in_block;
    }
    for (; at < text.size; at++) count += needs_escape(text.data[at]);
    return count;
}

static uint64_t cost_of_encoding(pv_string text, uint64_t escapes) {
    return COST_OF_ENCODING + ((uint64_t)text.size * COST_OF_A_BYTE) + (escapes * COST_OF_AN_ESCAPE);
}

uint64_t cost_of_streaming(pv_string text) {
    uint64_t escapes = count_escapes(text);
    return escapes ? cost_of_encoding(text, escapes) : text.size;
}

/* Removes the first character of a text that is not empty. False if no UTF-8 character is there. */
static bool take_character(utf8_decoder *decoder, pv_string *text, uint32_t *character) {
    *character = (uint8_t)text->data[0];
    size_t size = *character < 0x80 ? 1 : decode_utf8(decoder, *text, character);
    *text = (pv_string){text->data + size, text->size - size};
    return size > 0 && *character <= 0x10ffff;
}

static bool is_utf8(utf8_decoder *decoder, pv_string text) {
    uint32_t character;
    while (text.size)
        if (!take_character(decoder, &text, &character)) return false;
    return true;
}

static void put_escape(json_stream *out, uint32_t character) {
    static const char letters[] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                   ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    if (character > 0xffff) { /* JSON spells it as a UTF-16 surrogate pair */
        put_escape(out, 0xd800 | ((character - 0x10000) >> 10));
        put_escape(out, 0xdc00 | (character & 0x3ff));
    } else if (character < sizeof letters && letters[character]) {
        put(out, (char[]){'\\', letters[character]}, 2);
    } else {
        put(out, "\\u", 2);
        for (int shift = 12; shift >= 0; shift -= 4) put(out, &"0123456789ABCDEF"[(character >> shift) & 15], 1);
    }
}

static void put_encoded(json_stream *out, utf8_decoder *decoder, pv_string text) {
    uint32_t character;
    for (const char *start = text.data; text.size && take_character(decoder, &text, &character); start = text.data) {
        bool is_reserved = character < ' ' || character == '"' || character == '\\';
        if (is_reserved || (character > '~' && !out->keeps_utf8)) put_escape(out, character);
        else put(out, start, (size_t)(text.data - start));
    }
}

/* Prints a string, and its bytes too if it is no UTF-8 and `with_bytes` is set. */
static void encode(json_stream *out, const char *key, pv_string text, bool with_bytes) {
    utf8_decoder decoder = {0};
    char *stand_in = is_utf8(&decoder, text) ? NULL : escaped(text);
    start_string(out, key);
    put_encoded(out, &decoder, stand_in ? string_of(stand_in) : text);
    put(out, "\"", 1);
    if (stand_in && with_bytes) {
        char *hex_key = format_text("%s_hex", key);
        stream_hex(out, hex_key, text);
        free(hex_key);
    }
    free(stand_in);
    close_decoder(&decoder);
}

static void stream_any_text(json_stream *out, const char *key, pv_string text, bool with_bytes) {
    if (out->over) return;
    uint64_t escapes = count_escapes(text);
    if (escapes == 0) {
        start_string(out, key);
        put(out, text.size ? text.data : "", text.size);
        put(out, "\"", 1);
    } else if (spend(out, out->indented ? escapes * COST_OF_A_LISTED_ESCAPE : cost_of_encoding(text, escapes))) {
        encode(out, key, text, with_bytes);
    }
}

void stream_text(json_stream *out, const char *key, pv_string text) { stream_any_text(out, key, text, false); }

void stream_string(json_stream *out, const char *key, const char *text) { stream_text(out, key, string_of(text)); }

void stream_name(json_stream *out, const char *key, pv_string name) { stream_any_text(out, key, name, true); }
