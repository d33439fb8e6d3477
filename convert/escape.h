/* Keeps text from a profile, or a path, from acting on a terminal or breaking a report. */
#ifndef PROFVET_ESCAPE_H
#define PROFVET_ESCAPE_H

#include "util.h"

#include <stdio.h>

/* One line of valid UTF-8, in which broken bytes, controls, and characters that reorder or hide text stand as \xNN. */
void print_escaped(FILE *stream, pv_string text);
/* The same, for the caller to free. */
char *escaped(pv_string text);

#endif
