/* What a profile holds, as a number that does not depend on the order of its parts. */
#ifndef PROFVET_FUZZ_CONTENT_H
#define PROFVET_FUZZ_CONTENT_H

#include "harness/session.h"

/* Covers the measurements, which no conversion may change without saying so. */
uint64_t pvf_measurements(const pv_profile *profile);
/* Covers instrumentation flags, binary IDs, symbols and which function or vtable each target is. */
uint64_t pvf_descriptions(const pv_profile *profile);

#endif
