/* Builds the radix array, in which stacks share their outer frames. A stack is its depth and then its frames, innermost
 * first. A negative word -n stands for the frame n words on, and the reading goes on from there. */
#ifndef PV_FORMATS_MEMPROF_RADIX_ARRAY_H
#define PV_FORMATS_MEMPROF_RADIX_ARRAY_H

#include "formats/memprof/section.h"

/* Fills in the plan's `radix` from its numbered stacks, and replaces each one's number with its index there. */
PV_MUST_USE bool pv_mem_build_radix_array(pv_mem_plan *plan);

#endif
