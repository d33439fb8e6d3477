#include "formats/memprof_yaml/scalars.h"

#include "core/str.h"

#include <stdio.h>

enum { NO_CHARACTER = -1, REPLACEMENT = 0xfffd };

/* Takes the first character off `text`, or one byte if it starts with none. */
static int32_t take_character(pv_string *text) {
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    int lead = pv_str_at(*text, 0);
    size_t size = (size_t)1 + (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    int32_t character = size == 1 ? lead : lead & (0x7f >> size);
    bool valid = lead < 0x80 || (size > 1 && lead < 0xf8);
    for (size_t i = 1; i < size; i++) {
        valid &= (pv_str_at(*text, i) & 0xc0) == 0x80;
        character = (character << 6) | (pv_str_at(*text, i) & 0x3f);
    }
    valid &= character >= least[size] && character <= 0x10ffff && (character < 0xd800 || character > 0xdfff);
    *text = pv_str_drop(*text, valid ? size : 1);
    return valid ? character : NO_CHARACTER;
}

bool pv_yaml_can_hold(pv_string text) {
    while (text.size)
        if (take_character(&text) == NO_CHARACTER) return false;
    return true;
}

/* Controls, what YAML takes for a line end, and what hides or reorders text. */
static bool needs_escape(int32_t c) {
    return c < ' ' || (c >= 0x7f && c <= 0xa0) || c == 0x61c || (c >= 0x200b && c <= 0x200f) ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2060 && c <= 0x2069) || c == 0xfeff || c == 0xfffe || c == 0xffff;
}

static void put_double_quoted(pv_out *out, pv_string text) {
    pv_put_char(out, '"');
    while (text.size) {
        pv_string start = text;
        int32_t character = take_character(&text);
        char escape[16];
        if (character == '"' || character == '\\') snprintf(escape, sizeof escape, "\\%c", (char)character);
        else if (character == '\n') snprintf(escape, sizeof escape, "\\n");
        else if (character == '\t') snprintf(escape, sizeof escape, "\\t");
        else if (character == NO_CHARACTER) snprintf(escape, sizeof escape, "\\u%04X", REPLACEMENT);
        else if (needs_escape(character)) snprintf(escape, sizeof escape, "\\u%04" PRIX32, (uint32_t)character);
        else escape[0] = '\0';
        pv_put_string(out, escape[0] ? pv_str(escape) : pv_str_head(start, start.size - text.size));
    }
    pv_put_char(out, '"');
}

static void put_single_quoted(pv_out *out, pv_string text) {
    pv_put_char(out, '\'');
    for (size_t i = 0; i < text.size; i++) {
        if (pv_str_at(text, i) == '\'') pv_put_char(out, '\'');
        pv_put_char(out, (char)pv_str_at(text, i));
    }
    pv_put_char(out, '\'');
}

static bool has_only(pv_string text, const char *bytes) {
    for (size_t i = 0; i < text.size; i++)
        if (!pv_str_has(pv_str(bytes), (char)pv_str_at(text, i))) return false;
    return true;
}

/* Whether a reader could take it for anything but this string. */
static bool needs_quotes(pv_string text) {
    static const char *const words[] = {"null", "true", "false", ".inf", ".nan"};
    for (size_t i = 0; i < PV_COUNT_OF(words); i++)
        if (pv_str_equal_any_case(text, pv_str(words[i]))) return true;
    int first = pv_str_at(text, 0);
    bool like_number = (pv_is_digit(first) || first == '.') && has_only(text, "0123456789.-eE");
    return text.size == 0 || like_number || pv_str_starts(text, PV_LITERAL("0x")) ||
           pv_str_starts(text, PV_LITERAL("0o")) || first == ' ' || first == '-' || first == ',' ||
           pv_str_last(text) == ' ' ||
           !has_only(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-^., ");
}

void pv_put_yaml_string(pv_out *out, pv_string text) {
    bool is_printable_ascii = true;
    for (size_t i = 0; i < text.size; i++) is_printable_ascii &= pv_str_at(text, i) >= ' ' && pv_str_at(text, i) <= '~';
    if (!is_printable_ascii) put_double_quoted(out, text);
    else if (needs_quotes(text)) put_single_quoted(out, text);
    else pv_put_string(out, text);
}
