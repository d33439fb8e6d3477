/* Which version to write. docs/releases.md gives the rule. Both return NULL after a refusal. */
#ifndef PV_FORMATS_INSTR_SHARED_CHOOSE_VERSION_H
#define PV_FORMATS_INSTR_SHARED_CHOOSE_VERSION_H

#include "formats/versions/indexed_versions.h"
#include "formats/versions/raw_versions.h"
#include "model/instr.h"

/* Without a version in the options, it is at least `oldest` where the release allows. */
const pv_indexed_version *pv_choose_indexed(const pv_instr *instr, const pv_write_options *options, uint32_t oldest);
const pv_raw_version *pv_choose_raw(const pv_instr *instr, const pv_write_options *options);

#endif
