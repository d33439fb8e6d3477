#include "util/profile_access.h"

size_t count_traces(const pv_profile *profile) {
    size_t count = 0;
    for (pv_trace_info trace; pv_instr_trace_at(profile, count, &trace);) count++;
    return count;
}
