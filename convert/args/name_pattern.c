#include "args/name_pattern.h"

#include "args/options.h"
#include "util/numbers.h"

/* MSVC's mangled names start with '?', which no regular expression can. */
static bool is_msvc_name(const name_pattern *pattern) { return pattern->text[0] == '?'; }

char *try_pattern(name_pattern *pattern) {
    char *reason;
    pattern->compiled = compile_expression(is_msvc_name(pattern) ? "[?]" : pattern->text, &reason);
    if (pattern->compiled) return NULL;
    char *expected = format_text("a regular expression: %s", reason);
    free(reason);
    return expected;
}

bool compile_pattern(name_pattern *pattern, const char *option_name) {
    return !pattern->text || !*pattern->text || judge_value(option_name, pattern->text, try_pattern(pattern));
}

bool pattern_matches(const name_pattern *pattern, pv_string name) {
    char *text = copy_bytes(name);
    bool found =
        is_msvc_name(pattern) ? strstr(text, pattern->text) != NULL : expression_matches(pattern->compiled, text);
    /* A function known only by its GUID answers to its whole name. */
    uint64_t guid;
    bool matches = found || (parse_number(text, &guid) && guid == pv_name_hash(string_of(pattern->text)));
    free(text);
    return matches;
}

void free_pattern(name_pattern *pattern) {
    free_expression(pattern->compiled);
    pattern->compiled = NULL;
}
