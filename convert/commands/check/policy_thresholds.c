/* Hands the thresholds and the patterns of --require-hot to the library. */
#include "args/name_pattern.h"
#include "commands/check/policy.h"
#include "print/escape.h"

static bool matches_pattern(void *patterns, size_t index, pv_string name) {
    return pattern_matches((const name_pattern *)patterns + index, name);
}

static void suggest_diff(pv_finding *finding, const char *baseline) {
    char *base_word = shell_word(baseline);
    char *new_word = shell_word(finding->source ? finding->source : "MERGED");
    replace_message(finding,
                    format_text("%s; for the details, run: profvet diff %s %s", finding->message, base_word, new_word));
    free(base_word);
    free(new_word);
}

void check_thresholds(const policy *wanted, const subject *sum, const pv_profile *baseline, finding_list *raised) {
    const word_list *texts = &wanted->require_hot;
    name_pattern *patterns = allocated(calloc(texts->count + 1, sizeof *patterns));
    for (size_t i = 0; i < texts->count; i++) {
        patterns[i].text = texts->items[i];
        free(try_pattern(&patterns[i])); /* vet_policy has refused the malformed ones */
    }
    const pv_policy thresholds = {.size = sizeof thresholds,
                                  .source = sum->source,
                                  .file_count = sum->file_count,
                                  .min_functions = wanted->min_functions,
                                  .min_total_count = wanted->min_total_count,
                                  .hot_patterns = (const char *const *)texts->items,
                                  .hot_pattern_count = texts->count,
                                  .matches = matches_pattern,
                                  .user = patterns,
                                  .baseline = baseline,
                                  .baseline_name = wanted->baseline,
                                  .min_overlap = wanted->min_overlap.value,
                                  .min_total = wanted->min_total.value,
                                  .max_stale = wanted->max_stale.value,
                                  .limits_stale = wanted->max_stale.given && baseline,
                                  .llvm_release = wanted->llvm_release};
    pv_check_policy(sum->profile, &thresholds);
    for (size_t i = 0; i < raised->count; i++)
        if (raised->items[i].rule == PV_R_LOW_OVERLAP) suggest_diff(&raised->items[i], wanted->baseline);
    for (size_t i = 0; i < texts->count; i++) free_pattern(&patterns[i]);
    free(patterns);
}
