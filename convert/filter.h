/* --function and --no-function. */
#ifndef PROFVET_FILTER_H
#define PROFVET_FILTER_H

#include "args.h"

#include <regex.h>

typedef struct name_pattern {
    const char *text; /* NULL if not given */
    regex_t compiled;
    bool ready;
} name_pattern;

/* As in LLVM, a POSIX extended expression, or an MSVC name if it starts with '?'. Returns NULL, or what was expected,
 * for the caller to free. */
char *try_pattern(name_pattern *pattern);
/* The same, but complains and returns false if it is malformed. An empty one stands for none. */
bool compile_pattern(name_pattern *pattern, const char *option_name);
bool pattern_matches(const name_pattern *pattern, pv_string name);
void free_pattern(name_pattern *pattern);

typedef struct function_filter {
    name_pattern wanted, unwanted;
} function_filter;

extern const option filter_options[];

bool compile_filter(function_filter *filter);
pv_status apply_filter(function_filter *filter, pv_profile *profile);
void free_filter(function_filter *filter);

#endif
