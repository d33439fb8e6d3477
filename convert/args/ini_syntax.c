#include "args/ini_syntax.h"

#include <ctype.h>

static const char blanks[] = " \t\v\f\r";
static const char no_break_space[] = "\xc2\xa0"; /* as pasted from a web page */

static bool is_blank(char character) { return isspace((uint8_t)character); }

static char *trim(char *text) {
    text += strspn(text, blanks);
    for (size_t size = strlen(text); size > 0 && is_blank(text[size - 1]); size--) text[size - 1] = '\0';
    return text;
}

static char *copy_trimmed(const char *text, size_t size) {
    char *copy = copy_bytes((pv_string){text, size});
    const char *start = trim(copy);
    return memmove(copy, start, strlen(start) + 1);
}

static bool only_comment_follows(const char *text) {
    text += strspn(text, blanks);
    return *text == '\0' || *text == '#' || *text == ';';
}

bool split_ini_line(char *text, ini_line *line) {
    *line = (ini_line){0};
    if (*text == '[') {
        text++;
        line->section = trim(cut_word(&text, "]"));
        if (!text) return false;
    }
    if (only_comment_follows(text)) return true;
    line->key = trim(cut_word(&text, "=:"));
    line->value = text;
    return text != NULL;
}

char *ini_words(const char *value) {
    char *words = copy_bytes((pv_string){value, strcspn(value, "#;")});
    for (char *space = words; (space = strstr(space, no_break_space));) memset(space, ' ', strlen(no_break_space));
    for (char *quote = strpbrk(words, "\"'"); quote; quote = strpbrk(quote + 1, "\"'")) {
        char *closing = strchr(quote + 1, *quote);
        if (closing) *quote = *closing = ' ';
    }
    char *trimmed = copy_trimmed(words, strlen(words));
    free(words);
    return trimmed;
}

static char *before_comment(const char *value, bool hash_starts_one) {
    const char *start = value + strspn(value, blanks);
    const char *end = start;
    for (; *end; end++) {
        bool is_mark = *end == ';' || (hash_starts_one && *end == '#' && (!end[1] || is_blank(end[1])));
        if (is_mark && end > start && is_blank(end[-1])) break;
    }
    return copy_trimmed(start, (size_t)(end - start));
}

char *ini_text(const char *value) {
    value += strspn(value, blanks);
    const char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    if (!closing || !only_comment_follows(closing + 1)) return before_comment(value, true);
    return copy_bytes((pv_string){value + 1, (size_t)(closing - value - 1)});
}

char *ini_literal_text(const char *value) { return before_comment(value, false); }

char *spell_as_option(char *text) {
    for (char *next = text; *next; next++) *next = (char)(*next == '_' ? '-' : tolower((uint8_t)*next));
    return text;
}
