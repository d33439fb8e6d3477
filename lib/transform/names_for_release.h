/* Gives static functions the names that a release looks up, in a copy, since writing leaves a profile as it is. */
#ifndef PV_TRANSFORM_NAMES_FOR_RELEASE_H
#define PV_TRANSFORM_NAMES_FOR_RELEASE_H

#include "model/instr.h"

/* `copy` starts empty, and stays so if no name has to change. The caller frees it either way. */
PV_MUST_USE bool pv_name_for_release(const pv_instr *instr, uint32_t release, pv_instr *copy);

#endif
