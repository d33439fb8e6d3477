/* Colour, and the messages that belong to no profile. */
#ifndef PROFVET_TERMINAL_H
#define PROFVET_TERMINAL_H

#include "util.h"

#include <stdio.h>

typedef enum colour { PLAIN, BOLD, RED, GREEN, YELLOW } colour;

bool is_terminal(FILE *stream);
/* The code that switches to a colour; empty unless `stream` is a terminal and NO_COLOR is unset. */
const char *paint(FILE *stream, colour wanted);

/* "profvet: error: ..." on standard error, escaped. */
PRINTF_LIKE(1, 2) void complain(const char *format, ...);
/* complain as an expression that is false. */
#define give_up(...) (complain(__VA_ARGS__), false)

#endif
