/* The C library takes exponential time and memory for some regular expressions, which SECURITY.md leaves out. */
#ifndef PROFVET_FUZZ_PATTERNS_H
#define PROFVET_FUZZ_PATTERNS_H

#include <stdbool.h>
#include <string.h>

/* Short, with few repetitions, and with no counted one and no back reference. */
static inline bool pvf_is_tame_pattern(const char *text) {
    int repetitions = 0;
    for (const char *next = text; *next; next++) {
        if (*next == '{' || (next[0] == '\\' && next[1] >= '1' && next[1] <= '9')) return false;
        repetitions += strchr("*+?", *next) != NULL;
    }
    return repetitions <= 3 && strlen(text) <= 40;
}

#endif
