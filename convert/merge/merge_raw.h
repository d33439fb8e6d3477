/* merge --raw, which has fewer options than other merges. */
#ifndef PROFVET_MERGE_MERGE_RAW_H
#define PROFVET_MERGE_MERGE_RAW_H

#include "cli/args.h"

/* Its value is a bool. */
extern const option raw_option[];

/* `words` are merge's whole command line. Complains and returns false if the merge fails. */
bool merge_raw(char *const *words, size_t count);

#endif
