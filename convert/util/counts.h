/* What several commands ask of a profile of either family. Its single counts are its counters, or its sampled lines. */
#ifndef PROFVET_UTIL_COUNTS_H
#define PROFVET_UTIL_COUNTS_H

#include "util/basics.h"

/* `name_hash` is that of the function that holds the count, which may be an inlined one. */
typedef void (*count_fn)(void *user, uint64_t name_hash, uint64_t count);
void for_each_count(const pv_profile *profile, count_fn visit, void *user);
/* Only the lines, of one body and of what is inlined into it. */
void for_each_line(const pv_profile *profile, const pv_sample_body *body, count_fn visit, void *user);

/* Whether the function has a mark, hot or warm, in place of counts. */
static inline bool is_marked(const pv_instr_function *function) {
    return function->counter_count > 0 && function->counters[0] >= PV_MARK_WARM;
}

/* The least count that is hot, as for LLVM: the counts from it up hold 99% of the sum. Never 0. Unlike a pv_summary,
 * it weighs just what for_each_count visits: each context apart, and both passes of a context-sensitive profile. */
uint64_t hot_threshold(const pv_profile *profile);
static inline const pv_cutoff *hot_cutoff(const pv_summary *summary) { return pv_summary_hot_cutoff(summary); }

/* Exits if there is no memory to spell a context. */
pv_function function_at(const pv_profile *profile, size_t index);
size_t count_traces(const pv_profile *profile);

static inline int compare_locations(pv_sample_location a, pv_sample_location b) {
    return a.line != b.line ? ORDER(a.line, b.line) : ORDER(a.discriminator, b.discriminator);
}

/* Equal for profiles whose counts mean the same. */
uint64_t kind_key(const pv_profile *profile);
uint64_t instr_kind_key(uint64_t flags);

/* `part` in percent; 0 of nothing. */
static inline double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

/* A percentage for people, with one decimal. Only 0 reads as 0%, and only 100 as 100%. */
typedef struct percent_text {
    char text[32];
} percent_text;
percent_text as_percent(double value);

#endif
