/* Builds the radix array, in which stacks share their outer frames. A stack is its depth and then its frames, innermost
 * first. A negative word -n stands for the frame n words on, and the reading goes on from there. */
#ifndef PV_FORMATS_MEMPROF_RADIX_ARRAY_H
#define PV_FORMATS_MEMPROF_RADIX_ARRAY_H

#include "formats/memprof/section.h"

/* Lays the array out for the plan's numbered stacks, and replaces each one's number with its index there. */
PV_MUST_USE bool pv_mem_plan_radix_array(pv_mem_plan *plan);
void pv_mem_put_radix_array(pv_out *out, const pv_mem_plan *plan);

#endif
