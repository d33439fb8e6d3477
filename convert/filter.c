#include "filter.h"

#include "terminal.h"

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

/* No expression starts so. */
static bool is_msvc_name(const name_pattern *pattern) { return pattern->text[0] == '?'; }

char *try_pattern(name_pattern *pattern) {
    int error = regcomp(&pattern->compiled, is_msvc_name(pattern) ? "[?]" : pattern->text, REG_EXTENDED | REG_NOSUB);
    pattern->ready = error == 0;
    if (pattern->ready) return NULL;
    char reason[128];
    regerror(error, &pattern->compiled, reason, sizeof reason);
    return format_text("a regular expression: %s", reason);
}

bool compile_pattern(name_pattern *pattern, const char *option_name) {
    char *expected = pattern->text && *pattern->text ? try_pattern(pattern) : NULL;
    if (!expected) return true;
    complain("--%s is \"%s\", expected %s", option_name, pattern->text, expected);
    free(expected);
    return false;
}

bool pattern_matches(const name_pattern *pattern, pv_string name) {
    char *text = copy_bytes(name);
    bool found = is_msvc_name(pattern) ? strstr(text, pattern->text) != NULL
                                       : regexec(&pattern->compiled, text, 0, NULL, 0) == 0;
    /* A function known only by its GUID answers to its whole name. */
    uint64_t guid;
    bool matches = found || (parse_number(text, &guid) && guid == pv_name_hash(string_of(pattern->text)));
    free(text);
    return matches;
}

void free_pattern(name_pattern *pattern) {
    if (pattern->ready) regfree(&pattern->compiled);
    pattern->ready = false;
}

bool compile_filter(function_filter *filter) {
    return compile_pattern(&filter->wanted, "function") && compile_pattern(&filter->unwanted, "no-function");
}

static bool keeps(void *user, pv_string name) {
    const function_filter *filter = user;
    return (!filter->wanted.ready || pattern_matches(&filter->wanted, name)) &&
           !(filter->unwanted.ready && pattern_matches(&filter->unwanted, name));
}

pv_status apply_filter(function_filter *filter, pv_profile *profile) {
    return filter->wanted.ready || filter->unwanted.ready ? pv_profile_filter(profile, keeps, filter) : PV_OK;
}

void free_filter(function_filter *filter) {
    free_pattern(&filter->wanted);
    free_pattern(&filter->unwanted);
}
