/* The figures of llvm-profdata's overlap. docs/overlap.md defines them. */
#ifndef PV_ANALYSIS_OVERLAP_H
#define PV_ANALYSIS_OVERLAP_H

#include "model/instr.h"

enum { BASE = PV_OVERLAP_BASE, TEST = PV_OVERLAP_TEST, SIDES = PV_OVERLAP_SIDES };

typedef struct pv_overlap_pair {
    pv_context *ctx;
    const pv_profile *profile[SIDES];
    const pv_instr *instr[SIDES]; /* for instrumentation: the profiles' models */
    pv_overlap_options options;
    uint64_t hot_from[SIDES]; /* for samples: the least count that is hot */
} pv_overlap_pair;

/* These add to a zeroed result, and return false after a reported failure. */
PV_MUST_USE bool pv_measure_instr_overlap(const pv_overlap_pair *pair, pv_instr_overlap *program);
PV_MUST_USE bool pv_measure_sample_overlap(const pv_overlap_pair *pair, pv_sample_overlap *program);

static inline double pv_fraction(double part, double whole) { return whole > 0 ? part / whole : 0; }

#endif
