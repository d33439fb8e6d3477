/* The subcommands and options, as the command itself lists them. Any text, the ticket, picks one. A new option takes
 * over its share of the tickets, and the others keep their meaning. The results are for the caller to free. */
#ifndef PROFVET_FUZZ_VOCABULARY_H
#define PROFVET_FUZZ_VOCABULARY_H

#include "util/text.h"

char *pvf_pick_command(const char *ticket);
/* With a value that suits it, which may be one of the files. */
char *pvf_pick_option(const char *command, const char *ticket, const word_list *files);

#endif
