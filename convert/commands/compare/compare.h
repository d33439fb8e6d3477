/* Two profiles of one family, function by function. docs/diff.md defines the terms. */
#ifndef PROFVET_COMMANDS_COMPARE_COMPARE_H
#define PROFVET_COMMANDS_COMPARE_COMPARE_H

#include "commands/compare/sides.h"
#include "print/readable_names.h"
#include "util/counts.h"
#include "util/function_name.h"

typedef enum change_kind { CHANGED, LOST, GAINED, COOLED, HEATED, STEADY } change_kind;
enum { LISTED_KINDS = STEADY };

/* What names a function in a report. */
typedef struct function_label {
    const pv_profile *profile;
    size_t index;
    pv_string own_name; /* without a context's callers; empty if they lead to a GUID */
    uint64_t name_hash;
} function_label;

typedef struct change {
    change_kind kind;
    function_label label;
    uint64_t hash[SIDES], count[SIDES];
    double share[SIDES]; /* in percent of that side's total */
    double weight;       /* ranks the changes of one kind */
} change;

typedef struct comparison {
    const pv_profile *profile[SIDES];
    uint64_t total[SIDES];
    double overlap;                 /* in percent */
    LIST(change) changes;           /* one for every function: by kind, and but for STEADY heaviest first */
    size_t first[LISTED_KINDS + 1]; /* where each kind starts among them */
    uint64_t stale_count;           /* the base's counts in functions that are CHANGED or LOST */
    double stale;                   /* the same in percent */
} comparison;

/* Free its `changes.items`. */
comparison compare_profiles(const pv_profile *base, const pv_profile *current);

static inline size_t count_of_kind(const comparison *compared, change_kind kind) {
    return compared->first[kind + 1] - compared->first[kind];
}

/* `function` is the unspelled one at that index. */
function_label label_of(const pv_profile *profile, size_t index, const pv_function *function);
/* What short_name makes of the whole name. Free it. */
char *short_label(name_reader *reader, const function_label *label);

/* For qsort, among changes: heaviest first, then by the function's own name. */
int compare_weights(const void *left, const void *right);

#endif
