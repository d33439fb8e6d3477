/* merge --raw, which has fewer options than other merges. */
#ifndef PROFVET_COMMANDS_MERGE_RAW_OPTION_H
#define PROFVET_COMMANDS_MERGE_RAW_OPTION_H

#include "args/options.h"

/* Its value is a bool. */
extern const option raw_option[];

/* `words` are merge's whole command line. Complains and returns false if the merge fails. */
bool merge_raw(char *const *words, size_t count);

#endif
