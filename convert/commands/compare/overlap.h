/* The reports of `overlap`, in the layout of llvm-profdata 22. docs/overlap.md defines their figures. */
#ifndef PROFVET_COMMANDS_COMPARE_OVERLAP_H
#define PROFVET_COMMANDS_COMPARE_OVERLAP_H

#include "commands/compare/profile_pair.h"
#include "print/bounded_output.h"

typedef struct overlap_options {
    const char *output;
    bool context_sensitive;
    const char *function;       /* or NULL */
    uint64_t value_cutoff;      /* UINT64_MAX for none */
    uint64_t similarity_cutoff; /* in millionths */
} overlap_options;

/* These may leave findings in the pair's job. */
void print_instr_overlap(printer *out, profile_pair *pair, const overlap_options *options);
pv_status print_sample_overlap(printer *out, profile_pair *pair, const overlap_options *options);

/* What the two have in common. */
bool is_asked_for(const overlap_options *options, pv_string name);
void print_overlap_heading(printer *out, const profile_pair *pair);
/* `counts` is "edge" or "sample". */
void print_zero_sum(printer *out, const char *counts, const char *path);

static inline double fraction(double part, double whole) { return whole > 0 ? part / whole : 0; }

#endif
