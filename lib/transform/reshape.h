/* The changes of a sample profile's shape. After a failure the profile can only be freed. */
#ifndef PV_TRANSFORM_RESHAPE_H
#define PV_TRANSFORM_RESHAPE_H

#include "model/sample.h"

PV_MUST_USE bool pv_reduce_cold(pv_sample *sample, const pv_cold_options *options);
/* The copies may take `allowance` bytes. */
PV_MUST_USE bool pv_nest(pv_sample *sample, bool copy_into_base, uint64_t allowance);
PV_MUST_USE bool pv_flatten(pv_sample *sample);

#endif
