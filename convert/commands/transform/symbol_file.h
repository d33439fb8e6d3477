/* Files of names for a sample profile. A list has one name to a line. Failures are findings, or are printed. */
#ifndef PROFVET_COMMANDS_TRANSFORM_SYMBOL_FILE_H
#define PROFVET_COMMANDS_TRANSFORM_SYMBOL_FILE_H

#include "job/job.h"

/* --symbols: the file is a list, a profile of either family, or a binary. */
pv_status name_guids_from(job *run, const char *path, pv_profile *profile);
/* --prof-sym-list: the file is a list. */
pv_status add_symbols_from(job *run, const char *path, pv_profile *profile);

#endif
