/* check's options in an INI file. */
#ifndef PROFVET_COMMANDS_CHECK_CONFIG_FILE_H
#define PROFVET_COMMANDS_CHECK_CONFIG_FILE_H

#include "args/options.h"

#define DEFAULT_CONFIG ".profvet.ini"

/* Sets the groups' values from the file, whose keys are their options' names. `strings` takes the texts that the values
 * point to. Complains of the first fault, with its line, and returns false. */
bool read_config(const char *path, const option_group *groups, word_list *strings);

#endif
