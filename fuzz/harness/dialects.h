/* Every way in which the library can write a format. */
#ifndef PROFVET_FUZZ_DIALECTS_H
#define PROFVET_FUZZ_DIALECTS_H

#include "profvet.h"

/* Takes a choice among `count` off a number. */
static inline uint32_t pvf_choose(uint64_t *choices, uint32_t count) {
    uint32_t choice = (uint32_t)(*choices % count);
    *choices /= count;
    return choice;
}

static inline uint32_t pvf_choose_release(uint64_t *choices) {
    return PV_OLDEST_RELEASE + pvf_choose(choices, PV_NEWEST_RELEASE - PV_OLDEST_RELEASE + 1);
}

/* A version and a layout, with loss allowed. */
pv_write_options pvf_choose_dialect(pv_format format, uint64_t choices);

static inline bool pvf_is_text(pv_format format) {
    return format == PV_INSTR_TEXT || format == PV_SAMPLE_TEXT || format == PV_MEMPROF_YAML;
}

#endif
