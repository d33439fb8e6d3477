/* Merges sample profiles, one input at a time. */
#ifndef PV_MERGE_SAMPLE_H
#define PV_MERGE_SAMPLE_H

#include "model/sample.h"

/* Something that went wrong in some functions: in how many, and where first. */
typedef struct pv_sample_mishap {
    uint64_t times;
    uint32_t function, body_name;
    const char *source;
} pv_sample_mishap;

typedef struct pv_sample_merger {
    pv_sample sum;
    PV_VEC(const char *) sources; /* for each function, the input that brought it */
    pv_sample_mishap conflicts, overflows;
} pv_sample_merger;

/* Whether the counts of the two mean the same. */
static inline bool pv_samples_can_merge(const pv_sample *a, const pv_sample *b) {
    return a->flags.contexts == b->flags.contexts && a->flags.probes == b->flags.probes;
}

void pv_sample_merger_init(pv_sample_merger *merger, pv_context *ctx);
void pv_sample_merger_free(pv_sample_merger *merger);

/* Afterwards `input` can only be freed. `source` must last as long as the merger. Mixed kinds are
 * refused with the merger as it was; after another failure it can only be freed. */
PV_MUST_USE bool pv_sample_merger_add(pv_sample_merger *merger, pv_sample *input, uint64_t weight, const char *source);

/* Reports conflicts and overflows, and moves the sum to `result`, which need not be initialised. */
void pv_sample_merger_finish(pv_sample_merger *merger, pv_sample *result);

#endif
