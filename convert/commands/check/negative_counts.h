/* --binary: counts below zero, which show only once a profile is joined with the binaries' coverage mappings. */
#ifndef PROFVET_COMMANDS_CHECK_NEGATIVE_COUNTS_H
#define PROFVET_COMMANDS_CHECK_NEGATIVE_COUNTS_H

#include "commands/check/policy.h"
#include "input/binary_list.h"

/* Adds to the subject's findings. `context` has the limits. Complains and returns false if a binary cannot be read. */
bool check_negative_counts(const pv_context *context, const binary_list *binaries, const subject *sum);

#endif
