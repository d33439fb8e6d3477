/* The library says what is wrong, and knows no flags. This adds the flag that helps. */
#ifndef PROFVET_PRINT_FLAG_HINTS_H
#define PROFVET_PRINT_FLAG_HINTS_H

#include "util/text.h"

/* Names the command that this process runs, since not every command has every flag. */
void give_hints_for(const char *command);

/* The finding's message followed by its hints, for the caller to free. */
char *message_with_hints(const pv_finding *finding);

#endif
