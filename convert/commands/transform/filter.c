#include "commands/transform/filter.h"

const option filter_options[] = {
    {.name = "function",
     .kind = OPTION_TEXT,
     .member = offsetof(function_filter, wanted.text),
     .value_name = "REGEX",
     .help = "keep only the functions that match"},
    {.name = "no-function",
     .kind = OPTION_TEXT,
     .member = offsetof(function_filter, unwanted.text),
     .value_name = "REGEX",
     .help = "leave out the functions that match"},
    {0},
};

bool compile_filter(function_filter *filter) {
    return compile_pattern(&filter->wanted, "function") && compile_pattern(&filter->unwanted, "no-function");
}

static bool keeps(void *user, pv_string name) {
    const function_filter *filter = user;
    return (!filter->wanted.compiled || pattern_matches(&filter->wanted, name)) &&
           !(filter->unwanted.compiled && pattern_matches(&filter->unwanted, name));
}

pv_status apply_filter(function_filter *filter, pv_profile *profile) {
    return filter->wanted.compiled || filter->unwanted.compiled ? pv_profile_filter(profile, keeps, filter) : PV_OK;
}

void free_filter(function_filter *filter) {
    free_pattern(&filter->wanted);
    free_pattern(&filter->unwanted);
}
