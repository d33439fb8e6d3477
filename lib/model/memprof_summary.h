/* Figures of a whole memory profile. */
#ifndef PV_MODEL_MEMPROF_SUMMARY_H
#define PV_MODEL_MEMPROF_SUMMARY_H

#include "model/memprof.h"

/* A context's first block in the order of the records speaks for it. */
PV_MUST_USE bool pv_mem_summarize(const pv_memprof *memprof, pv_memprof_summary *summary);

#endif
