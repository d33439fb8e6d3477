#include "util/profile_access.h"

pv_function function_at(const pv_profile *profile, size_t index) {
    pv_function function;
    if (!pv_function_at(profile, index, &function)) allocated(NULL);
    return function;
}

size_t count_traces(const pv_profile *profile) {
    size_t count = 0;
    for (pv_trace_info trace; pv_instr_trace_at(profile, count, &trace);) count++;
    return count;
}
