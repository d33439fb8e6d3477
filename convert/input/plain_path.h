/* Paths as text, for comparing those that a compiler recorded with those that a user names. A plain path has single
 * forward slashes, none at its end, and no . or x/.. The current folder is the empty one. Symbolic links are not
 * followed, as compilers do not follow them. Each result that is not const is for the caller to free. */
#ifndef PROFVET_INPUT_PLAIN_PATH_H
#define PROFVET_INPUT_PLAIN_PATH_H

#include "util/text.h"

char *plain_path(pv_string path);
/* The plain form of a path that, if it is relative, starts at `folder`. */
char *path_from(const char *folder, pv_string path);
/* Of two plain paths: what follows the folder, or NULL if the path does not lie below it. */
const char *path_below(const char *folder, const char *path);

/* Plain and absolute, and spelt as the shell has it. Empty if it is gone. */
char *current_directory(void);

#endif
