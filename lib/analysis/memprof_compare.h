/* Two memory profiles, context by context. */
#ifndef PV_ANALYSIS_MEMPROF_COMPARE_H
#define PV_ANALYSIS_MEMPROF_COMPARE_H

#include "model/memprof.h"

const pv_memprof *pv_memprof_model(const pv_profile *profile);

/* The result lies in `arena`. It is NULL if neither profile holds any part of a memory profile. */
PV_MUST_USE bool pv_compare_memory(pv_arena *arena, const pv_profile *const profile[PV_SIDES],
                                   const pv_memprof_comparison **result);

#endif
