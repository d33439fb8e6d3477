/* Lifts the functions that samples show running, but that the instrumented run left cold. */
#ifndef PV_TRANSFORM_SUPPLEMENT_H
#define PV_TRANSFORM_SUPPLEMENT_H

#include "model/instr.h"
#include "model/sample.h"

/* A failure leaves `instr` as it was. */
PV_MUST_USE bool pv_supplement(pv_instr *instr, const pv_sample *sample, const pv_supplement_options *options);

#endif
