/* What a profile holds, as a number that does not depend on the order of its parts. */
#ifndef PROFVET_FUZZ_CONTENT_H
#define PROFVET_FUZZ_CONTENT_H

#include "harness/session.h"

/* Covers the measurements, which no conversion may change without saying so. */
uint64_t pvf_measurements(const pv_profile *profile);
/* Also covers what a writer may drop with a warning: instrumentation flags, binary IDs, symbols, the totals, checksums
 * and attributes of sampled functions, which mark a function has, and which function or vtable each profiled value is.
 */
uint64_t pvf_descriptions(const pv_profile *profile);

#endif
