/* The single counts of a profile of either family: its counters, or its sampled lines. */
#ifndef PV_ANALYSIS_COUNTS_H
#define PV_ANALYSIS_COUNTS_H

#include "core/context.h"

/* `name_hash` is that of the function that holds the count, which may be an inlined one. */
typedef void (*pv_count_fn)(void *user, uint64_t name_hash, uint64_t count);
/* Visits every count. The total of a sampled body that has neither lines nor callees is a count too. */
void pv_for_each_count(const pv_profile *profile, pv_count_fn visit, void *user);
/* Visits only the lines, of one body and of what is inlined into it. */
void pv_for_each_line(const pv_profile *profile, const pv_sample_body *body, pv_count_fn visit, void *user);

/* pv_hot_threshold, inside a public call that has already begun. */
PV_MUST_USE bool pv_find_hot_threshold(pv_context *ctx, const pv_profile *profile, uint64_t *threshold);

/* Whether the function has a mark, hot or warm, in place of counts. */
static inline bool pv_has_mark(const pv_instr_function *function) {
    return function->counter_count > 0 && function->counters[0] >= PV_MARK_WARM;
}

static inline int pv_compare_locations(pv_sample_location a, pv_sample_location b) {
    return a.line != b.line ? pv_order(a.line, b.line) : pv_order(a.discriminator, b.discriminator);
}

#endif
