/* The syntax of a configuration's line: sections, keys, quotes and comments. */
#ifndef PROFVET_ARGS_INI_SYNTAX_H
#define PROFVET_ARGS_INI_SYNTAX_H

#include "util/text.h"

/* The parts of one line. They point into its text. */
typedef struct ini_line {
    char *section;     /* NULL unless the line starts one */
    char *key, *value; /* NULL unless it has a setting; the value still has its quotes and comment */
} ini_line;

/* Cuts up a trimmed line in place. False if a part of it is no section, setting or comment. */
bool split_ini_line(char *text, ini_line *line);

/* Three ways to read a value. Each returns a copy without the comment, for the caller to free. */
/* For numbers and names: any '#' or ';' starts a comment, and pairs of quotes are dropped. */
char *ini_words(const char *value);
/* For a pattern or a path: only " ;" or " # " starts a comment, and only quotes around the whole are dropped. */
char *ini_text(const char *value);
/* As ini_text, but quotes stay, and only " ;" starts a comment. */
char *ini_literal_text(const char *value);

/* In place: lower case, and dashes for underscores. */
char *spell_as_option(char *text);

#endif
