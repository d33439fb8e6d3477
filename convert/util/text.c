#include "util/text.h"

#include "util/numbers.h"

#include <stdio.h>

char *copy_text(const char *text) { return allocated(strdup(text)); }

char *copy_bytes(pv_string bytes) {
    char *copy = allocated(malloc(bytes.size + 1));
    if (bytes.size) memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return copy;
}

char *vformat_text(const char *format, va_list arguments) {
    char *text;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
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
    return text.size ? memmem(text.data, text.size, part, strlen(part)) : NULL;
}
