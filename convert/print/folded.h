/* A profile as folded stacks, which flame graph viewers read. docs/folded.md gives the format. */
#ifndef PROFVET_PRINT_FOLDED_H
#define PROFVET_PRINT_FOLDED_H

#include "util/text.h"

#include <stdio.h>

typedef struct folded_stack {
    size_t first, depth; /* among the frames */
    uint64_t count;
} folded_stack;

typedef struct folded_stacks {
    LIST(folded_stack) stacks; /* in the order of their frames' text, and each once */
    LIST(uint64_t) frames;     /* name hashes at first, and then indexes of `labels` */
    word_list labels;
    uint64_t allowance;
    bool over; /* the lines would pass the allowance, so they must not be printed */
} folded_stacks;

/* With `of_memory` the counts are bytes allocated. `allowance` is in bytes. Free the result whatever the outcome. */
pv_status fold_stacks(const pv_profile *profile, bool of_memory, uint64_t allowance, folded_stacks *folded);
void print_folded(FILE *stream, const folded_stacks *folded);
void free_folded(folded_stacks *folded);

#endif
