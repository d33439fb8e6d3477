/* show --memory. */
#ifndef PROFVET_COMMANDS_SHOW_MEMORY_H
#define PROFVET_COMMANDS_SHOW_MEMORY_H

#include "commands/show/options.h"

/* A raw memory profile has a listing of its own, and any other is shown as YAML. False after a complaint or a finding.
 */
bool show_memory(job *run, const show_request *request, const shown_profile *shown);

#endif
