/* --llvm and --for-compiler: whether one file suits a release. */
#ifndef PROFVET_COMMANDS_CHECK_FOR_COMPILER_H
#define PROFVET_COMMANDS_CHECK_FOR_COMPILER_H

#include "commands/check/policy.h"
#include "job/job.h"

/* For the `llvm_release` of the read options. */
uint32_t release_to_read_as(const policy *wanted);
/* Call after the file was read. Adds to the job's findings, and gives them the command that mends the file. */
void check_release(const policy *wanted, job *run, const char *path, const pv_profile *profile, pv_format format);

#endif
