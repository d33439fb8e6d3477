/* check --max-bad: bad and empty inputs within a budget are reported, and do not fail the check. */
#ifndef PROFVET_COMMANDS_CHECK_BAD_INPUTS_H
#define PROFVET_COMMANDS_CHECK_BAD_INPUTS_H

#include "args/options.h"
#include "print/report/report.h"

/* Its value is a const char *. */
extern const option bad_budget_option[];

/* Excuses the bad files of a finished report, or adds the finding that they are too many. */
void apply_bad_budget(report *found, const char *budget);

#endif
