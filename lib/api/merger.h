/* The handle of a merge. It keeps a sum for each family, and the first input with functions decides which one counts.
 */
#ifndef PV_API_MERGER_H
#define PV_API_MERGER_H

#include "api/prepared.h"
#include "merge/instr.h"
#include "merge/memprof.h"
#include "merge/sample.h"

struct pv_merger {
    pv_context *ctx;
    pv_preparer preparer;
    pv_arena source_names;
    pv_family family;
    const char *family_source; /* the first input with functions; NULL until there is one */
    uint64_t input_size;
    bool spent; /* a failure may have left half an input in the sum, or the sum was handed over */
    pv_instr_merger instr;
    pv_sample_merger sample;
    pv_mem_merger memprof; /* goes with the instrumentation sum, if there is one */
};

#endif
