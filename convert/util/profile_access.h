/* What several commands ask of a profile of any family. */
#ifndef PROFVET_UTIL_PROFILE_ACCESS_H
#define PROFVET_UTIL_PROFILE_ACCESS_H

#include "util/numbers.h"
#include "util/text.h"

/* Whether the function has a mark, hot or warm, in place of counts. */
static inline bool is_marked(const pv_instr_function *function) {
    return function->counter_count > 0 && function->counters[0] >= PV_MARK_WARM;
}

/* Whether it holds any part of a memory profile. */
static inline bool has_memory(const pv_profile *profile) {
    pv_memprof_outline memory = pv_memprof_outline_of(profile);
    return memory.record_count || memory.unresolved_stacks || memory.access_count || memory.cold_symbol_count ||
           memory.cold_hash_count;
}

/* Whether it has instrumented or sampled functions. */
static inline bool has_counts(const pv_profile *profile) {
    return pv_profile_family(profile) != PV_MEMPROF && pv_profile_function_count(profile) > 0;
}

size_t count_traces(const pv_profile *profile);

static inline int compare_locations(pv_sample_location a, pv_sample_location b) {
    return a.line != b.line ? ORDER(a.line, b.line) : ORDER(a.discriminator, b.discriminator);
}

/* `part` in percent; 0 of nothing. */
static inline double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

#endif
