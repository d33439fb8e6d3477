/* Keeps text from a profile, or a path, from acting on a terminal or breaking a report. */
#ifndef PROFVET_PRINT_ESCAPE_H
#define PROFVET_PRINT_ESCAPE_H

#include "os/streams.h"

/* One line of valid UTF-8, in which broken bytes, controls, and characters that reorder or hide text stand as \xNN. */
void print_escaped(FILE *stream, pv_string text);
/* The same, for the caller to free. */
char *escaped(pv_string text);

/* A table ends with a zeroed row. */
typedef struct replacement {
    char character;
    const char *text;
} replacement;

/* print_escaped, with the characters that a report's format reserves replaced as well. */
void print_replacing(FILE *stream, pv_string text, const replacement *table);

/* A path as a shell takes it, for the caller to free. */
char *shell_word(const char *path);

#endif
