#include "commands/check/policy.h"

#include "args/name_pattern.h"
#include "print/terminal.h"

#define NUMBER_ROW(option_name, field, text)                                                                           \
    {.name = (option_name), .kind = OPTION_NUMBER, .member = offsetof(policy, field), .value_name = "N", .help = (text)}
#define PERCENT_ROW(option_name, field, text)                                                                          \
    {.name = (option_name),                                                                                            \
     .kind = OPTION_REAL,                                                                                              \
     .member = offsetof(policy, field),                                                                                \
     .value_name = "P",                                                                                                \
     .most = 100,                                                                                                      \
     .help = (text)}

const option policy_options[] = {
    {.name = "fail-on",
     .kind = OPTION_CHOICE,
     .member = offsetof(policy, fail_on),
     .value_name = "error|warning",
     .help = "the least severity that fails the check (default: error)"},
    {.name = "ignore",
     .kind = OPTION_WORDS,
     .member = offsetof(policy, ignore),
     .value_name = "RULE[,RULE...]",
     .help = "drop these rules' findings; see profvet rules"},
    NUMBER_ROW("expect-files", expect_files, "at least N files are valid"),
    NUMBER_ROW("min-functions", min_functions, "the sum of the inputs has at least N functions"),
    NUMBER_ROW("min-total-count", min_total_count, "its counts add up to at least N"),
    {.name = "require-hot",
     .kind = OPTION_WORDS,
     .member = offsetof(policy, require_hot),
     .value_name = "REGEX",
     .help = "a function that matches is hot; may be repeated"},
    {.name = "baseline",
     .kind = OPTION_TEXT,
     .member = offsetof(policy, baseline),
     .value_name = "FILE",
     .help = "a known good profile, for the next three"},
    PERCENT_ROW("min-overlap", min_overlap, "counts are spread at least P% like the baseline's"),
    PERCENT_ROW("min-total", min_total, "the total count is at least P% of the baseline's"),
    PERCENT_ROW("max-stale", max_stale,
                "at most P% of the baseline's counts are stale, or with --binary alone, of the inputs'"),
    {.name = "binary",
     .kind = OPTION_WORDS,
     .member = offsetof(policy, binaries),
     .value_name = "PATH",
     .help = "the profile belongs to this build, or to a folder's; repeatable"},
    {.name = "for-compiler",
     .kind = OPTION_FLAG,
     .member = offsetof(policy, for_compiler),
     .help = "the compiler of --llvm, or the newest, will use each file"},
    {0},
};

/* Takes the next name off a list that commas or blanks separate. NULL at its end; for the caller to free. */
static char *next_rule_name(const char **list) {
    static const char separators[] = ", \t";
    *list += strspn(*list, separators);
    pv_string name = {*list, strcspn(*list, separators)};
    *list += name.size;
    return name.size ? copy_bytes(name) : NULL;
}

static char *vet_rule_names(const char *list) {
    char *expected = NULL;
    for (char *name; !expected && (name = next_rule_name(&list)); free(name)) {
        pv_rule rule;
        if (pv_rule_find(name, &rule)) continue;
        char *advice = advice_on_rule_name(name);
        expected = format_text("names of rules, and %s", advice);
        free(advice);
    }
    return expected;
}

char *vet_policy_value(const char *option_name, const char *value) {
    if (strcmp(option_name, "ignore") == 0) return vet_rule_names(value);
    if (strcmp(option_name, "require-hot") != 0) return NULL;
    name_pattern pattern = {.text = value};
    char *expected = *value ? try_pattern(&pattern) : copy_text("a regular expression that is not empty");
    free_pattern(&pattern);
    return expected;
}

static bool vet_words(const char *option_name, const word_list *words) {
    for (size_t i = 0; i < words->count; i++)
        if (!judge_value(option_name, words->items[i], vet_policy_value(option_name, words->items[i]))) return false;
    return true;
}

bool vet_policy(const policy *wanted) {
    bool compares = wanted->min_overlap.given || wanted->min_total.given || wanted->max_stale.given;
    bool needs_baseline = wanted->min_overlap.given || wanted->min_total.given ||
                          (wanted->max_stale.given && wanted->binaries.count == 0);
    if (needs_baseline && !wanted->baseline)
        return give_up("--min-overlap, --min-total and --max-stale need --baseline FILE, the profile to compare with; "
                       "for --max-stale, --binary will do too");
    if (wanted->baseline && !compares)
        return give_up("--baseline needs a threshold: --min-overlap P, --min-total P or --max-stale P; "
                       "profvet diff shows today's figures");
    return vet_words("ignore", &wanted->ignore) && vet_words("require-hot", &wanted->require_hot);
}

bool asks_for_counts(const policy *wanted) {
    return wanted->min_functions || wanted->min_total_count || wanted->require_hot.count || wanted->baseline ||
           wanted->binaries.count || wanted->for_compiler;
}

bool ignores(const policy *wanted, pv_rule rule) {
    bool ignored = false;
    for (size_t i = 0; i < wanted->ignore.count; i++) {
        const char *list = wanted->ignore.items[i];
        for (char *name; (name = next_rule_name(&list)); free(name))
            ignored |= strcmp(name, pv_rule_describe(rule)->name) == 0;
    }
    return ignored;
}

static void drop_ignored_but(const policy *wanted, finding_list *list, bool keep_errors) {
    static const char note[] = " (--ignore cannot drop a refusal)";
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        pv_finding *finding = &list->items[i];
        bool ignored = ignores(wanted, finding->rule);
        bool refusal = pv_rule_describe(finding->rule)->status != PV_OK && finding->rule != PV_R_EMPTY_FILE;
        if (ignored && !(finding->severity == PV_ERROR && (refusal || keep_errors))) {
            free_finding(finding);
            continue;
        }
        if (ignored && !strstr(finding->message, note))
            replace_message(finding, format_text("%s%s", finding->message, note));
        list->items[kept++] = *finding;
    }
    list->count = kept;
}

void drop_ignored(const policy *wanted, finding_list *list) { drop_ignored_but(wanted, list, false); }

void drop_ignored_of_refused(const policy *wanted, report *found) {
    bool some_are_valid = count_valid(found) > 0;
    for (size_t i = 0; i < found->files.count; i++) {
        finding_list *list = &found->files.items[i].findings;
        /* A merge passes over empty files, so a check can too, as long as something is left. */
        bool harmless = some_are_valid && has_finding(list, PV_R_EMPTY_FILE);
        if (!found->files.items[i].kind) drop_ignored_but(wanted, list, !harmless);
    }
}
