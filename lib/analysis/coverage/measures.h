/* Works out the measures of each function. The other threads do that while later functions are still being added. */
#ifndef PV_ANALYSIS_COVERAGE_MEASURES_H
#define PV_ANALYSIS_COVERAGE_MEASURES_H

#include "analysis/coverage/coverage.h"

enum { PV_MEASURING_LANES = 4 };

/* Set `coverage` in a zeroed one. */
typedef struct pv_measurer {
    pv_coverage *coverage;
    struct pv_measuring_lane *lanes; /* NULL until the first round */
} pv_measurer;

void pv_measurer_free(pv_measurer *measurer);

/* Deals the functions that have no measures yet out to the lanes. */
PV_MUST_USE bool pv_begin_measuring(pv_measurer *measurer);
/* Each lane must then be run once, on any thread. Functions may be added meanwhile, if that does not move them. */
void pv_measure_lane(const pv_measurer *measurer, size_t index);

/* Both steps at once. */
PV_MUST_USE bool pv_measure_the_rest(pv_measurer *measurer);

#endif
