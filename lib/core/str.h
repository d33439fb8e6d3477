/* Bounds-checked operations on strings, with which the text parsers take a line apart. */
#ifndef PV_CORE_STR_H
#define PV_CORE_STR_H

#include "core/base.h"

#define PV_LITERAL(text) ((pv_string){text, sizeof(text) - 1})

static inline pv_string pv_str(const char *text) { return (pv_string){text, strlen(text)}; }

/* The byte at `index`, or -1 past the end. */
static inline int pv_str_at(pv_string s, size_t index) { return index < s.size ? (uint8_t)s.data[index] : -1; }
static inline int pv_str_last(pv_string s) { return pv_str_at(s, s.size - 1); }
static inline bool pv_is_digit(int byte) { return byte >= '0' && byte <= '9'; }

/* Both clamp `size` to the string. */
static inline pv_string pv_str_head(pv_string s, size_t size) {
    return (pv_string){s.data, size < s.size ? size : s.size};
}
static inline pv_string pv_str_drop(pv_string s, size_t size) {
    size = size < s.size ? size : s.size;
    return size ? (pv_string){s.data + size, s.size - size} : s;
}

static inline bool pv_str_equal(pv_string a, pv_string b) {
    return a.size == b.size && (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool pv_str_starts(pv_string s, pv_string prefix) {
    return pv_str_equal(pv_str_head(s, prefix.size), prefix);
}

static inline bool pv_str_has(pv_string s, char byte) { return s.size && memchr(s.data, byte, s.size); }

enum { PV_LONGEST_FILL_PATTERN = 8 };
/* Whether the bytes repeat a short pattern, such as ff from erased flash, cd from a debug heap, or de ad be ef. */
bool pv_str_is_fill(pv_string bytes);

/* Byte by byte, as LLVM sorts names. */
int pv_str_compare(pv_string a, pv_string b);
int pv_compare_strings(const void *a, const void *b);
bool pv_str_equal_any_case(pv_string a, pv_string b);

/* Where `needle` first starts, or SIZE_MAX. */
size_t pv_str_find(pv_string s, pv_string needle);

/* Split at the first or last `separator`. False, changing nothing, if there is none. */
bool pv_str_split(pv_string s, char separator, pv_string *before, pv_string *after);
bool pv_str_split_last(pv_string s, char separator, pv_string *before, pv_string *after);

/* Without spaces and tabs at either end. */
pv_string pv_str_trim(pv_string s);

/* One or more decimal digits and nothing else, however large their value. */
bool pv_str_is_digits(pv_string s);
/* False unless all of `s` is a number in `base` (10 or 16) that fits in 64 bits. */
PV_MUST_USE bool pv_str_to_u64(pv_string s, unsigned base, uint64_t *value);

#endif
