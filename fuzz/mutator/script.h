/* Changes to the script of the command target, which is a word or a direction on each line. */
#ifndef PROFVET_FUZZ_MUTATOR_SCRIPT_H
#define PROFVET_FUZZ_MUTATOR_SCRIPT_H

#include "mutator/edits.h"

static inline bool pvf_is_script(pv_string part) { return part.size > 2 && memcmp(part.data, "#!", 2) == 0; }

/* `other` is a second input, from whose script it may take a line. */
void pvf_edit_script(pvf_buffer *script, pv_string other, pvf_random *random);

#endif
