/* The patterns by which options choose functions. */
#ifndef PROFVET_ARGS_NAME_PATTERN_H
#define PROFVET_ARGS_NAME_PATTERN_H

#include "os/posix_text.h"

typedef struct name_pattern {
    const char *text; /* NULL if not given */
    expression *compiled;
} name_pattern;

/* As in LLVM, a POSIX extended expression, or an MSVC name if it starts with '?'. Returns NULL, or what was expected,
 * for the caller to free. */
char *try_pattern(name_pattern *pattern);
/* The same, but complains and returns false if it is malformed. An empty one stands for none. */
bool compile_pattern(name_pattern *pattern, const char *option_name);
bool pattern_matches(const name_pattern *pattern, pv_string name);
void free_pattern(name_pattern *pattern);

#endif
