/* Renaming, in either family. After a failure the profile can only be freed. */
#ifndef PV_TRANSFORM_RENAME_H
#define PV_TRANSFORM_RENAME_H

#include "model/instr.h"
#include "model/sample.h"

PV_MUST_USE bool pv_rename_samples(pv_sample *sample, const pv_renaming *renamings, size_t count);
PV_MUST_USE bool pv_rename_instr(pv_instr *instr, const pv_renaming *renamings, size_t count);

#endif
