/* The forms in which diff prints a comparison. docs/diff.md gives them. */
#ifndef PROFVET_COMMANDS_COMPARE_DIFF_FORMATS_H
#define PROFVET_COMMANDS_COMPARE_DIFF_FORMATS_H

#include "commands/compare/compare.h"

#include <stdio.h>

typedef struct diff_view {
    const comparison *compared;
    const char *path[SIDES];
    uint64_t top; /* the most functions to list of each kind */
    name_reader *names;
} diff_view;

void print_diff_text(FILE *stream, const diff_view *view);
void print_diff_json(FILE *stream, const diff_view *view);
void print_diff_markdown(FILE *stream, const diff_view *view);

/* Whether the names, each of which stands twice there, keep within the allowance. Demangling has its own budget. */
bool json_names_fit(const diff_view *view, uint64_t allowance);

#endif
