/* Windows has no regex.h of its own, and takes TRE's. */
#include "os/posix_text.h"

#include <regex.h>

struct expression {
    regex_t regex;
};

static bool has_back_reference(const char *text) {
    for (; *text; text++)
        if (text[0] == '\\' && text[1] >= '1' && text[1] <= '9') return true;
    return false;
}

/* regexec tries every start in turn, which is quadratic for "a.*b". Anchored, it makes one pass. The added group would
 * renumber back references, and pair with a stray ')'. */
static void make_linear(regex_t *regex, const char *text) {
    if (has_back_reference(text)) return;
    regex_t other;
    char *opened = format_text("(%s", text);
    char *anchored = format_text("^.*(%s)", text);
    if (regcomp(&other, opened, REG_EXTENDED | REG_NOSUB) == 0) {
        regfree(&other);
    } else if (regcomp(&other, anchored, REG_EXTENDED | REG_NOSUB) == 0) {
        regfree(regex);
        *regex = other;
    }
    free(opened);
    free(anchored);
}

expression *compile_expression(const char *text, char **reason) {
    expression *compiled = allocated(malloc(sizeof *compiled));
    int error = regcomp(&compiled->regex, text, REG_EXTENDED | REG_NOSUB);
    if (!error) {
        make_linear(&compiled->regex, text);
        return compiled;
    }
    char words[128];
    regerror(error, &compiled->regex, words, sizeof words);
    /* TRE's stack has a fixed size, and its words for that are "Out of memory". */
    *reason = copy_text(error == REG_ESPACE ? "it is too long or too deeply nested" : words);
    free(compiled);
    return NULL;
}

bool expression_matches(const expression *compiled, const char *text) {
    return regexec(&compiled->regex, text, 0, NULL, 0) == 0;
}

void free_expression(expression *compiled) {
    if (compiled) regfree(&compiled->regex);
    free(compiled);
}
