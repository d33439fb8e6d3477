#include "job/bad_budget.h"

#include "args/options.h"
#include "util/numbers.h"

static bool parse_percentage(const char *text, given_real *share) {
    static const option percentage = {.kind = OPTION_REAL, .most = 100};
    char *expected = set_option(&percentage, share, text);
    bool ok = !expected && strchr(text, '%');
    free(expected);
    return ok;
}

char *vet_bad_budget(const char *text) {
    uint64_t count;
    given_real share;
    if (parse_number(text, &count) || parse_percentage(text, &share)) return NULL;
    return copy_text("a number of inputs, or a percentage from 0% to 100%");
}

uint64_t allowed_bad_inputs(const char *text, size_t count) {
    uint64_t most = 0;
    given_real share;
    /* The margin keeps 29% of 100 from rounding down to 28. */
    if (parse_percentage(text, &share)) return (uint64_t)((share.value * (double)count / 100) + 1e-9);
    return parse_number(text, &most) ? most : 0;
}
