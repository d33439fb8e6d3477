/* --require-hot. */
#ifndef PROFVET_COMMANDS_CHECK_POLICY_HOT_H
#define PROFVET_COMMANDS_CHECK_POLICY_HOT_H

#include "commands/check/policy.h"

/* Adds a finding for each pattern that is not known to match a hot function. */
void require_hot(const word_list *patterns, const subject *sum);

#endif
