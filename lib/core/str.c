#include "core/str.h"

#include "os/search.h"

pv_string pv_string_of(const char *text) { return pv_str(text); }

int pv_str_compare(pv_string a, pv_string b) {
    size_t shared = (size_t)pv_min(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : pv_order(a.size, b.size);
}

int pv_compare_strings(const void *a, const void *b) {
    return pv_str_compare(*(const pv_string *)a, *(const pv_string *)b);
}

/* Not tolower, which depends on the caller's locale. */
static int lower(int byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

bool pv_str_equal_any_case(pv_string a, pv_string b) {
    if (a.size != b.size) return false;
    for (size_t i = 0; i < a.size; i++)
        if (lower(pv_str_at(a, i)) != lower(pv_str_at(b, i))) return false;
    return true;
}

size_t pv_str_find(pv_string s, pv_string needle) {
    const char *found = s.size ? pv_os_find(s.data, s.size, needle.data, needle.size) : NULL;
    return found ? (size_t)(found - s.data) : SIZE_MAX;
}

static bool split_at(pv_string s, size_t index, pv_string *before, pv_string *after) {
    *before = pv_str_head(s, index);
    *after = pv_str_drop(s, index + 1);
    return true;
}

bool pv_str_split(pv_string s, char separator, pv_string *before, pv_string *after) {
    const char *found = s.size ? memchr(s.data, separator, s.size) : NULL;
    return found && split_at(s, (size_t)(found - s.data), before, after);
}

bool pv_str_split_last(pv_string s, char separator, pv_string *before, pv_string *after) {
    enum { BLOCK = 16 };
    size_t end = s.size;
    /* Portable C has no search from the end, but memchr can pass over a block at a time. */
    while (end > BLOCK && !memchr(s.data + end - BLOCK, separator, BLOCK)) end -= BLOCK;
    for (size_t i = end; i > 0; i--)
        if (s.data[i - 1] == separator) return split_at(s, i - 1, before, after);
    return false;
}

static bool is_blank(int byte) { return byte == ' ' || byte == '\t'; }

pv_string pv_str_trim(pv_string s) {
    while (is_blank(pv_str_at(s, 0))) s = pv_str_drop(s, 1);
    while (is_blank(pv_str_last(s))) s.size--;
    return s;
}

bool pv_str_is_digits(pv_string s) {
    for (size_t i = 0; i < s.size; i++)
        if (!pv_is_digit(s.data[i])) return false;
    return s.size > 0;
}

/* 16 for a byte that is no digit. */
static unsigned digit_value(int byte) {
    if (pv_is_digit(byte)) return (unsigned)(byte - '0');
    byte = lower(byte);
    return byte >= 'a' && byte <= 'f' ? (unsigned)(byte - 'a' + 10) : 16;
}

bool pv_str_to_u64(pv_string s, unsigned base, uint64_t *value) {
    enum { DIGITS_THAT_ALWAYS_FIT = 19 };
    uint64_t result = 0;
    size_t i = 0;
    for (; base == 10 && i < s.size && i < DIGITS_THAT_ALWAYS_FIT && pv_is_digit(s.data[i]); i++)
        result = (result * 10) + (unsigned)(s.data[i] - '0');
    for (; i < s.size; i++) {
        unsigned digit = digit_value(s.data[i]);
        if (digit >= base || __builtin_mul_overflow(result, base, &result) ||
            __builtin_add_overflow(result, digit, &result))
            return false;
    }
    *value = result;
    return s.size > 0;
}

bool pv_str_is_fill(pv_string bytes) {
    for (size_t period = 1; period <= PV_LONGEST_FILL_PATTERN && 2 * period <= bytes.size; period++)
        if (pv_str_starts(bytes, pv_str_drop(bytes, period))) return true;
    return false;
}
