/* The syntax of a configuration's line: sections, keys, quotes and comments. */
#ifndef PROFVET_ARGS_INI_SYNTAX_H
#define PROFVET_ARGS_INI_SYNTAX_H

#include "util/text.h"

/* It points into the line. */
typedef struct ini_line {
    char *section;     /* NULL unless the line starts one */
    char *key, *value; /* NULL unless it has a setting; the value still has its quotes and comment */
} ini_line;

/* Cuts up a trimmed line in place. False if a part of it is no section, setting or comment. */
bool split_ini_line(char *text, ini_line *line);

/* The readings of a value, for the caller to free. */
/* Of numbers and names, which hold no quote, '#' or ';'. */
char *ini_words(const char *value);
/* Of a pattern or a path: quotes around it all are dropped, and a comment is " ;" or " # ". */
char *ini_text(const char *value);
/* The same with its quotes and any '#'. */
char *ini_literal_text(const char *value);

/* In place: lower case, and dashes for underscores. */
char *spell_as_option(char *text);

#endif
