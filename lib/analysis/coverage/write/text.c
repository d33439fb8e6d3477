#include "analysis/coverage/write/text.h"

#include <stdio.h>

/* ---- UTF-8. iconv would allocate, which the threads that format output cannot. ---- */

enum { NO_CHARACTER = 0x110000 };

/* Takes the first character of a text that is not empty. Of a broken one it takes the bytes that are right so far. */
static uint32_t take_character(pv_string *text) {
    uint32_t character = (uint32_t)pv_str_at(*text, 0);
    *text = pv_str_drop(*text, 1);
    if (character < 0x80) return character;
    if (character < 0xc2 || character > 0xf4) return NO_CHARACTER;
    /* The second byte's range shuts out overlong forms, surrogates and what lies beyond Unicode. */
    int least = 0x80 + (character == 0xe0 ? 0x20 : 0) + (character == 0xf0 ? 0x10 : 0);
    int most = 0xbf - (character == 0xed ? 0x20 : 0) - (character == 0xf4 ? 0x30 : 0);
    unsigned more = 1U + (character >= 0xe0) + (character >= 0xf0);
    for (character &= 0x3fU >> more; more > 0; more--, least = 0x80, most = 0xbf) {
        int byte = pv_str_at(*text, 0);
        if (byte < least || byte > most) return NO_CHARACTER;
        character = character << 6 | ((uint32_t)byte & 0x3f);
        *text = pv_str_drop(*text, 1);
    }
    return character;
}

static bool is_printable(uint32_t c) {
    bool is_control = c < ' ' || (c >= 0x7f && c <= 0x9f);
    bool hides_or_reorders = c == 0x061c || (c >= 0x200b && c <= 0x200f) || (c >= 0x2028 && c <= 0x202e) ||
                             (c >= 0x2060 && c <= 0x206f) || c == 0xfeff;
    bool is_barred_from_xml = c == 0xfffe || c == 0xffff || c == NO_CHARACTER;
    return !is_control && !hides_or_reorders && !is_barred_from_xml;
}

/* ---- Escaping ---- */

/* Signed, so that what is not ASCII lies below the space. Compilers do not find this form by themselves. */
typedef int8_t byte_block __attribute__((vector_size(16)));

/* Whether no format changes any of it. */
static bool is_plain(pv_string text) {
    char padded[sizeof(byte_block)];
    if (text.size < sizeof padded) {
        memset(padded, ' ', sizeof padded);
        if (text.size) memcpy(padded, text.data, text.size);
        text = (pv_string){padded, sizeof padded};
    }
    byte_block special = {0};
    for (size_t at = 0; at < text.size; at += sizeof special) {
        byte_block b;
        memcpy(&b, text.data + pv_min(at, text.size - sizeof b), sizeof b);
        special |= (b < ' ') | (b == 0x7f) | (b == '"') | (b == '\\') | (b == '&') | (b == '<') | (b == '>');
    }
    uint64_t halves[2];
    memcpy(halves, &special, sizeof halves);
    return !(halves[0] | halves[1]);
}

typedef void (*put_character_fn)(pv_out *out, uint32_t character, pv_string bytes);

static void put_characters(pv_out *out, pv_string text, put_character_fn put) {
    if (is_plain(text)) {
        pv_put_string(out, text);
        return;
    }
    while (text.size) {
        pv_string before = text;
        uint32_t character = take_character(&text);
        put(out, character, pv_str_head(before, before.size - text.size));
    }
}

static void put_hex(pv_out *out, const char *prefix, pv_string bytes) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.size; i++) {
        pv_put_text(out, prefix);
        pv_put_char(out, digits[(uint8_t)bytes.data[i] >> 4]);
        pv_put_char(out, digits[bytes.data[i] & 15]);
    }
}

static void put_for_a_line(pv_out *out, uint32_t character, pv_string bytes) {
    if (character < ' ' || character == 0x7f) put_hex(out, "\\x", bytes);
    else pv_put_string(out, bytes);
}

static void put_for_a_terminal(pv_out *out, uint32_t character, pv_string bytes) {
    if (is_printable(character)) pv_put_string(out, bytes);
    else put_hex(out, "\\x", bytes);
}

static void put_for_xml(pv_out *out, uint32_t character, pv_string bytes) {
    switch (character) {
    case '"': PV_PUT_LITERAL(out, "&quot;"); break;
    case '&': PV_PUT_LITERAL(out, "&amp;"); break;
    case '<': PV_PUT_LITERAL(out, "&lt;"); break;
    case '>': PV_PUT_LITERAL(out, "&gt;"); break;
    default: put_for_a_terminal(out, character, bytes);
    }
}

/* All that is not printable has four hexadecimal digits. */
static void put_json_escape(pv_out *out, uint32_t character) {
    PV_PUT_LITERAL(out, "\\u");
    put_hex(out, "", (pv_string){(char[]){(char)(character >> 8), (char)character}, 2});
}

static void put_for_json(pv_out *out, uint32_t character, pv_string bytes) {
    switch (character) {
    case '"': PV_PUT_LITERAL(out, "\\\""); break;
    case '\\': PV_PUT_LITERAL(out, "\\\\"); break;
    case '\t': PV_PUT_LITERAL(out, "\\t"); break;
    case '\n': PV_PUT_LITERAL(out, "\\n"); break;
    case '\r': PV_PUT_LITERAL(out, "\\r"); break;
    case NO_CHARACTER: PV_PUT_LITERAL(out, "\xef\xbf\xbd"); break;
    default:
        if (is_printable(character)) pv_put_string(out, bytes);
        else put_json_escape(out, character);
    }
}

void pv_put_on_one_line(pv_out *out, pv_string text) { put_characters(out, text, put_for_a_line); }
void pv_put_printable(pv_out *out, pv_string text) { put_characters(out, text, put_for_a_terminal); }
void pv_put_xml_text(pv_out *out, pv_string text) { put_characters(out, text, put_for_xml); }

void pv_put_json_string(pv_out *out, pv_string text) {
    pv_put_char(out, '"');
    put_characters(out, text, put_for_json);
    pv_put_char(out, '"');
}

/* ---- Fractions ---- */

/* The caller's locale may have another sign for the point, even one of several bytes. */
static pv_real_text with_point(pv_real_text real) {
    char *sign = real.text + strspn(real.text, "0123456789");
    if (*sign == '\0' || *sign == 'e') return real;
    const char *rest = sign + strcspn(sign, "0123456789");
    *sign = '.';
    memmove(sign + 1, rest, strlen(rest) + 1);
    return real;
}

pv_real_text pv_with_decimals(double value, int decimals) {
    pv_real_text real;
    snprintf(real.text, sizeof real.text, "%.*f", decimals, value);
    return with_point(real);
}

pv_real_text pv_with_digits(double value, int digits) {
    pv_real_text real;
    snprintf(real.text, sizeof real.text, "%.*g", digits, value);
    return with_point(real);
}
