/* An IR-level profile names a static function `file:name` up to release 17, and `file;name` from 18. The later releases
 * try the older spelling too, but only if no record has the newer one. */
#ifndef PV_FORMATS_VERSIONS_STATIC_NAMES_H
#define PV_FORMATS_VERSIONS_STATIC_NAMES_H

#include "model/instr.h"

enum { PV_FIRST_WITH_SEMICOLON = 18 };

/* ':' or ';', or 0 for a name without a file. */
char pv_file_separator(pv_string name);
/* A static function's name with the other separator. `data` is NULL after a reported failure. */
pv_string pv_respell_static(pv_arena *arena, pv_string name);

typedef PV_VEC(pv_renaming) pv_renaming_list;
/* Lists the names that `release` would not find, each with the spelling that it looks up. */
PV_MUST_USE bool pv_find_unseen_statics(const pv_instr *instr, uint32_t release, pv_arena *arena,
                                        pv_renaming_list *unseen);

#endif
