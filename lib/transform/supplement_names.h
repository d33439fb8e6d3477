/* Which record of an instrumentation profile a sampled function stands for. A static function is FILE;NAME or
 * FILE:NAME in the one, and NAME, with or without a .__uniq. suffix, in the other. */
#ifndef PV_TRANSFORM_SUPPLEMENT_NAMES_H
#define PV_TRANSFORM_SUPPLEMENT_NAMES_H

#include "model/instr.h"

typedef struct pv_alias {
    uint32_t record;
    uint32_t rival; /* another record that claims the alias, or PV_NO_ID */
    bool warned;
} pv_alias;

typedef struct pv_aliases {
    const pv_instr *instr;
    pv_arena arena;
    uint32_t *record_by_name; /* PV_NO_ID unless the name has exactly one record */
    pv_names names;
    PV_VEC(pv_alias) by_name;
} pv_aliases;

/* Free the table whatever the outcome. */
PV_MUST_USE bool pv_aliases_build(pv_aliases *aliases, const pv_instr *instr, bool samples_have_suffixes);
void pv_aliases_free(pv_aliases *aliases);

/* The record's index, or PV_NO_ID. An alias that two records claim is a warning, and sets `*ambiguous`. */
uint32_t pv_aliases_find(pv_aliases *aliases, uint64_t name_hash, bool *ambiguous);

#endif
