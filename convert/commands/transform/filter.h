/* --function and --no-function. */
#ifndef PROFVET_COMMANDS_TRANSFORM_FILTER_H
#define PROFVET_COMMANDS_TRANSFORM_FILTER_H

#include "args/name_pattern.h"
#include "args/options.h"

typedef struct function_filter {
    name_pattern wanted, unwanted;
} function_filter;

extern const option filter_options[];

bool compile_filter(function_filter *filter);
pv_status apply_filter(function_filter *filter, pv_profile *profile);
void free_filter(function_filter *filter);

#endif
