#include "util/text.h"

#include "util/numbers.h"
#include "util/sort.h"

#include <ctype.h>
#include <stdio.h>

char *copy_text(const char *text) { return copy_bytes(string_of(text)); }

char *copy_bytes(pv_string bytes) {
    char *copy = allocated(malloc(bytes.size + 1));
    if (bytes.size) memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return copy;
}

char *vformat_text(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, arguments);
    char *text = allocated(size < 0 ? NULL : malloc((size_t)size + 1));
    (void)vsnprintf(text, (size_t)size + 1, format, again);
    va_end(again);
    return text;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return text;
}

char *hex_of(pv_string bytes) {
    char *hex = allocated(calloc(bytes.size + 1, 2));
    for (size_t i = 0; i < bytes.size; i++) snprintf(hex + (2 * i), 3, "%02x", (uint8_t)bytes.data[i]);
    return hex;
}

char *cut_word(char **rest, const char *separators) {
    char *word = *rest;
    char *end = word ? strpbrk(word, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end) *end = '\0';
    return word;
}

bool same_but_for_case(const char *a, const char *b) {
    for (; tolower((uint8_t)*a) == tolower((uint8_t)*b); a++, b++)
        if (!*a) return true;
    return false;
}

pv_string before_nul(pv_string bytes) {
    const char *nul = bytes.size ? memchr(bytes.data, '\0', bytes.size) : NULL;
    return nul ? (pv_string){bytes.data, (size_t)(nul - bytes.data)} : bytes;
}

static int compare_words(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

void sort_words(word_list *words) {
    sort_items((void *)words->items, words->count, sizeof *words->items, compare_words);
}

void free_words(word_list *words) {
    for (size_t i = 0; i < words->count; i++) free(words->items[i]);
    free((void *)words->items);
    *words = (word_list){0};
}

bool same_bytes(pv_string a, pv_string b) { return a.size == b.size && compare_bytes(a, b) == 0; }

int compare_bytes(pv_string a, pv_string b) {
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : ORDER(a.size, b.size);
}

const char *find_text(pv_string text, const char *part) {
    size_t size = strlen(part);
    for (size_t at = 0; text.size - at >= size; at++)
        if (text.data[at] == *part && memcmp(text.data + at, part, size) == 0) return text.data + at;
    return NULL;
}
