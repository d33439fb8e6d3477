/* Memory profiles in tests. */
#ifndef PVT_MEMORY_H
#define PVT_MEMORY_H

#include "support/harness.h"

/* Both hold the same sites in the same order within a record, and the same data accesses. A field that a block lacks
 * counts as 0. */
void pvt_expect_same_memory(const pv_profile *actual, const pv_profile *expected);
/* The same for the record of one function, which both have. */
void pvt_expect_same_record(const pv_profile *actual, const pv_profile *expected, uint64_t guid);

/* Adds all of a memory profile to a draft, through the public header alone. */
void pvt_copy_memory(pv_draft *draft, const pv_profile *from);

#endif
