/* check BINARY: an input that is a program, a library or an object file is judged by its coverage mapping. */
#ifndef PROFVET_COMMANDS_CHECK_MAPPING_H
#define PROFVET_COMMANDS_CHECK_MAPPING_H

#include "job/read_ahead.h"
#include "print/report/report.h"

bool is_binary_input(const job *run, const taken_input *taken);
/* Forgets that it is no profile, and adds it to the report. */
file_report *check_mapping(job *run, const taken_input *taken, report *found);

#endif
