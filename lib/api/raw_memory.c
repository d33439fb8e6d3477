#include "api/profile.h"
#include "formats/memprof_raw/run.h"

bool pv_memprof_segment_at(const pv_profile *profile, size_t index, pv_memory_segment *segment) {
    const pv_memprof_run *run = profile->memprof.run;
    if (!run || index >= run->segment_count) return false;
    *segment = run->segments[index];
    return true;
}

uint64_t pv_memprof_raw_stack_count(const pv_profile *profile) {
    return profile->memprof.run ? profile->memprof.run->stack_count : 0;
}
