/* --max-bad: how many inputs may be bad or empty. */
#ifndef PROFVET_JOB_BAD_BUDGET_H
#define PROFVET_JOB_BAD_BUDGET_H

#include "util/text.h"

/* `text` is N or P%. Returns NULL, or what was expected, for the caller to free. */
char *vet_bad_budget(const char *text);
/* How many of `count` inputs a vetted budget allows. */
uint64_t allowed_bad_inputs(const char *text, size_t count);

#endif
