/* The part of a diff that is about memory profiles. The text and JSON parts print nothing if there is none. */
#ifndef PROFVET_PRINT_DIFF_MEMORY_H
#define PROFVET_PRINT_DIFF_MEMORY_H

#include "print/diff.h"
#include "print/json_stream.h"

/* Whether either side has counts, or neither has a memory profile. */
bool compares_counts(const pv_comparison *compared);

void print_memory_figures(FILE *stream, const pv_memprof_comparison *memory);
/* "f:3:9 < g:1:5 < and 12 more", escaped. The caller frees it. */
char *describe_context(const diff_view *view, const pv_memprof_change *change);
/* Such as "now cold". */
const char *memory_remark(const pv_memprof_change *change);

static inline size_t shown_contexts(const diff_view *view) {
    size_t count = view->compared->memory ? view->compared->memory->change_count : 0;
    return count < view->top ? count : (size_t)view->top;
}

void print_memory_text(FILE *stream, const diff_view *view);
void stream_memory_diff(json_stream *out, const diff_view *view);

#endif
