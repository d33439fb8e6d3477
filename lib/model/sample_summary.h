/* The summary of a sample profile, as today's releases compute it and as older ones did. */
#ifndef PV_MODEL_SAMPLE_SUMMARY_H
#define PV_MODEL_SAMPLE_SUMMARY_H

#include "model/sample.h"

/* Zeroed, it is the way of releases 15 and later. */
typedef struct pv_summary_method {
    bool contexts_apart; /* do not add up the contexts of a function first */
    bool count_copies;   /* count the inlined callees that were also copied into their base profile */
    bool skip_callees;   /* count outermost functions only */
} pv_summary_method;

/* Fills in `summary`, at the cutoffs that it already names. `*ambiguous`, unless NULL, is set if LLVM's result would
 * depend on the order in which it adds up the contexts. */
PV_MUST_USE bool pv_sample_summarize_at(const pv_sample *sample, pv_summary_method method, pv_sample_summary *summary,
                                        bool *ambiguous);

/* The same at the standard cutoffs, which are kept in `room`. */
PV_MUST_USE bool pv_sample_summarize(const pv_sample *sample, pv_summary_method method,
                                     pv_cutoff room[PV_STANDARD_CUTOFFS], pv_sample_summary *summary);

#endif
