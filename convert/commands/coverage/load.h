/* Reads the profiles and the binaries of a coverage report, deciding what a bad one means for the whole. */
#ifndef PROFVET_COMMANDS_COVERAGE_LOAD_H
#define PROFVET_COMMANDS_COVERAGE_LOAD_H

#include "commands/coverage/request.h"

/* Prints findings, and returns an exit code. Free the coverage either way; after EXIT_DONE it is finished. */
int load_coverage(job *run, const coverage_inputs *inputs, pv_coverage **coverage);

#endif
