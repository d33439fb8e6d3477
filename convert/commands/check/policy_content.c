/* Whether enough was collected. */
#include "commands/check/policy.h"
#include "commands/check/policy_hot.h"

void check_content(const policy *wanted, const subject *sum) {
    char whose[64] = "the profile";
    if (sum->file_count > 1) snprintf(whose, sizeof whose, "the sum of %zu files", sum->file_count);
    size_t functions = pv_profile_function_count(sum->profile);
    uint64_t total = pv_profile_total_count(sum->profile);
    if (functions < wanted->min_functions)
        add_finding(sum->findings, PV_R_TOO_FEW_FUNCTIONS, sum->source,
                    "%s has %zu function%s, and --min-functions asks for %" PRIu64
                    "; is a part of the program built without profiling, or its profile missing?",
                    whose, functions, plural(functions), wanted->min_functions);
    if (total < wanted->min_total_count)
        add_finding(sum->findings, PV_R_TOO_FEW_COUNTS, sum->source,
                    "%s has a total count of %" PRIu64 ", and --min-total-count asks for %" PRIu64
                    "; did the run end early, or were profiles lost?",
                    whose, total, wanted->min_total_count);
    if (wanted->require_hot.count) require_hot(&wanted->require_hot, sum);
}
