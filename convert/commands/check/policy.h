/* What check asks of profiles beyond being sound. docs/check.md describes each option. */
#ifndef PROFVET_COMMANDS_CHECK_POLICY_H
#define PROFVET_COMMANDS_CHECK_POLICY_H

#include "args/options.h"
#include "print/report/report.h"

/* In the order of the choices of --fail-on. */
enum { FAIL_ON_ERROR = 1, FAIL_ON_WARNING };

typedef struct policy {
    int fail_on;
    word_list ignore;
    uint64_t expect_files, min_functions, min_total_count;
    word_list require_hot;
    const char *baseline;
    given_real min_overlap, min_total, max_stale;
    word_list binaries;
    bool for_compiler;
    uint32_t llvm_release; /* that of --llvm, which has an option of its own; 0 if none was named */
} policy;

extern const option policy_options[];

/* For the values whose option cannot check them. Returns NULL, or what was expected, for the caller to free. */
char *vet_policy_value(const char *option_name, const char *value);
/* Complains and returns false if a value is bad, or if an option lacks another that it needs. */
bool vet_policy(const policy *wanted);

/* Whether it asks something of the profiles that an input which is none cannot give. */
bool asks_for_counts(const policy *wanted);

bool ignores(const policy *wanted, pv_rule rule);
/* Drops the ignored findings of a file that was read, or of no file. A refusal stays, and says so. */
void drop_ignored(const policy *wanted, finding_list *list);
/* The same for the files that were refused. Their errors stay. */
void drop_ignored_of_refused(const policy *wanted, report *found);

/* The sum of the inputs, to which the thresholds apply. */
typedef struct subject {
    const pv_profile *profile;
    const char *source; /* its one input, or NULL if it has several */
    size_t file_count;
    finding_list *findings; /* takes what is found */
} subject;

/* Every threshold but --expect-files. `baseline` may be NULL. `raised` is the list that the context's callback fills.
 */
void check_thresholds(const policy *wanted, const subject *sum, const pv_profile *baseline, finding_list *raised);

#endif
