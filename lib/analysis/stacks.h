/* pv_for_each_stack, for each family. False after a reported failure. */
#ifndef PV_ANALYSIS_STACKS_H
#define PV_ANALYSIS_STACKS_H

#include "model/memprof.h"

PV_MUST_USE bool pv_instr_stacks(pv_context *ctx, const pv_profile *profile, pv_stack_fn visit, void *user);
PV_MUST_USE bool pv_sample_stacks(pv_context *ctx, const pv_profile *profile, pv_stack_fn visit, void *user);
PV_MUST_USE bool pv_mem_stacks(const pv_memprof *memprof, pv_stack_fn visit, void *user);

#endif
