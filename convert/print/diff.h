/* The forms in which diff prints a comparison. docs/diff.md gives them. */
#ifndef PROFVET_PRINT_DIFF_H
#define PROFVET_PRINT_DIFF_H

#include "print/readable_names.h"

#include <stdio.h>

typedef struct diff_view {
    const pv_comparison *compared;
    const pv_renames *renames;
    const char *path[PV_SIDES];
    uint64_t top; /* the most functions to list of each kind */
    name_reader *names;
} diff_view;

static inline bool is_on(const pv_change *function, size_t side) {
    return function->kind != (side == PV_BASE ? PV_GAINED : PV_LOST);
}
static inline const char *side_key(size_t side) { return side == PV_BASE ? "base" : "new"; }

void print_diff_text(FILE *stream, const diff_view *view);
void print_diff_json(FILE *stream, const diff_view *view);
void print_diff_markdown(FILE *stream, const diff_view *view);

/* Whether the names in the JSON form, which prints each one twice, take at most `allowance` bytes. */
bool json_names_fit(const diff_view *view, uint64_t allowance);

#endif
