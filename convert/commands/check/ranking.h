/* The part of a finding that names the functions that weigh most. */
#ifndef PROFVET_COMMANDS_CHECK_RANKING_H
#define PROFVET_COMMANDS_CHECK_RANKING_H

#include "commands/compare/compare.h"

#include <stdio.h>

typedef LIST(change) ranking;
typedef void (*describe_fn)(FILE *stream, const change *function);

/* "a (...), b (...) and 3 more", heaviest first, for the caller to free. Empties the list. */
char *name_heaviest(ranking *functions, describe_fn describe);

/* For a function that is CHANGED or LOST: its share of the base's counts, and what became of it. */
void describe_staleness(FILE *stream, const change *function);

#endif
