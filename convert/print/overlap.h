/* The reports of `overlap`, in the layout of llvm-profdata 22. docs/overlap.md defines their figures. */
#ifndef PROFVET_PRINT_OVERLAP_H
#define PROFVET_PRINT_OVERLAP_H

#include "print/bounded_output.h"

typedef struct overlap_options {
    const char *output;
    bool context_sensitive;
    const char *function;       /* or NULL */
    uint64_t value_cutoff;      /* UINT64_MAX for none */
    uint64_t similarity_cutoff; /* in millionths */
} overlap_options;

typedef struct overlap_report {
    printer *out;
    const overlap_options *options;
    const pv_profile *profile[PV_OVERLAP_SIDES];
    const char *path[PV_OVERLAP_SIDES];
} overlap_report;

/* Each has the library measure the overlap, and returns its status. */
pv_status print_instr_overlap(overlap_report *report);
pv_status print_sample_overlap(const overlap_report *report);

#endif
