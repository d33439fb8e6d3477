/* The convert command that makes a file readable by the release that check --llvm names. */
#ifndef PROFVET_COMMANDS_CHECK_SUGGEST_CONVERT_H
#define PROFVET_COMMANDS_CHECK_SUGGEST_CONVERT_H

#include "job/job.h"

/* Appends it to the job's llvm-release findings. It writes beside the file, which may be the only copy. */
void add_mending_command(job *run, const char *path, const pv_profile *profile, pv_format format);

#endif
