/* The lists of a comparison as people read them: which rows are shown, and under what names. */
#ifndef PROFVET_PRINT_DIFF_ROWS_H
#define PROFVET_PRINT_DIFF_ROWS_H

#include "print/diff.h"
#include "print/terminal.h"

/* "8400 (84%)", or "-" on a side that lacks the function. */
typedef struct cell {
    char text[64];
} cell;

typedef struct diff_row {
    cell counts[PV_SIDES];
    double weight;
    char *name;         /* escaped */
    char *new_name;     /* of a renamed function, unless it reads the same; or NULL */
    const char *remark; /* or NULL */
    bool shows_hashes;
    uint64_t hash[PV_SIDES];
} diff_row;

typedef struct diff_list {
    const char *title;
    colour tint;
    size_t count; /* with those that are not shown */
    LIST(diff_row) rows;
} diff_list;

/* One for each kind of change but the steady, and then the renamed. Those are not listed as lost and gained too. */
enum { RENAMED_LIST = PV_STEADY, DIFF_LISTS };

void make_diff_lists(const diff_view *view, diff_list lists[DIFF_LISTS]);
void free_diff_lists(diff_list lists[DIFF_LISTS]);

#endif
