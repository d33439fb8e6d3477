/* Renaming, in any family. After a failure the profile can only be freed. */
#ifndef PV_TRANSFORM_RENAME_H
#define PV_TRANSFORM_RENAME_H

#include "model/instr.h"
#include "model/memprof.h"
#include "model/sample.h"

PV_MUST_USE bool pv_rename_samples(pv_sample *sample, const pv_renaming *renamings, size_t count);
/* `memprof` is the memory profile beside the counts, or NULL. */
PV_MUST_USE bool pv_rename_instr(pv_instr *instr, pv_memprof *memprof, const pv_renaming *renamings, size_t count);
PV_MUST_USE bool pv_rename_memprof(pv_memprof *memprof, const pv_renaming *renamings, size_t count);

#endif
