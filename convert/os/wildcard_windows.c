/* Windows has no fnmatch, and its own wildcards know neither sets nor capitals. This follows POSIX's rules, so that a
 * configuration means the same everywhere. */
#include "os/posix_text.h"

#include <wctype.h>

/* Of "[:digit:]". Returns what follows it, or NULL if this is none. */
static const char *match_class(const char *pattern, uint8_t byte, bool *found) {
    const char *end = pattern[0] == '[' && pattern[1] == ':' ? strstr(pattern + 2, ":]") : NULL;
    if (!end) return NULL;
    char *name = copy_bytes((pv_string){pattern + 2, (size_t)(end - pattern) - 2});
    *found |= byte < 0x80 && iswctype(byte, wctype(name));
    free(name);
    return end + 2;
}

static uint8_t take_literal(const char **pattern) {
    if (**pattern == '\\' && (*pattern)[1]) ++*pattern;
    return (uint8_t)*(*pattern)++;
}

/* Starts after the '['. Returns what follows the set, or NULL if it has no end. */
static const char *match_set(const char *pattern, uint8_t byte, bool *matches) {
    bool is_negated = *pattern == '!' || *pattern == '^';
    bool found = false;
    pattern += is_negated;
    for (const char *first = pattern; *pattern != ']' || pattern == first;) {
        if (!*pattern) return NULL;
        const char *after_class = match_class(pattern, byte, &found);
        if (after_class) {
            pattern = after_class;
            continue;
        }
        uint8_t low = take_literal(&pattern);
        bool is_range = *pattern == '-' && pattern[1] && pattern[1] != ']';
        pattern += is_range;
        uint8_t high = is_range ? take_literal(&pattern) : low;
        found |= low <= byte && byte <= high;
    }
    *matches = found != is_negated;
    return pattern + 1;
}

/* Returns what follows the pattern's first item, or NULL if that does not match. */
static const char *match_one(const char *pattern, uint8_t byte) {
    if (*pattern == '?') return pattern + 1;
    bool matches;
    const char *after_set = *pattern == '[' ? match_set(pattern + 1, byte, &matches) : NULL;
    if (after_set) return matches ? after_set : NULL;
    return *pattern && take_literal(&pattern) == byte ? pattern : NULL;
}

/* After a mismatch only the last star needs to take more, so no pattern makes this exponential. */
bool wildcard_matches(const char *pattern, const char *text) {
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if ((pattern = match_one(pattern, (uint8_t)*text))) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}
