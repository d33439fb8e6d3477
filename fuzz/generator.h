/* A seeded generator of small, valid profiles in every format and version. The same target and seed give the same
 * bytes. It aborts if the C library runs out of memory. */
#ifndef PVG_GENERATOR_H
#define PVG_GENERATOR_H

#include "profvet.h"

typedef struct pvg_target {
    const char *name; /* the format's folder in corpus/, then the version or the release: "raw-v10" */
    pv_format format;
    uint32_t version; /* the format's own, or 0; for memprof-section, the section's */
    uint32_t release; /* whose dialect is written, or 0 */
} pvg_target;

/* NULL past the last. */
const pvg_target *pvg_target_at(size_t index);
/* Whether `word` is the target's name ("raw-v10") or its format's ("raw"). */
bool pvg_target_is(const pvg_target *target, const char *word);

typedef struct pvg_profile {
    char *data;
    size_t size;
    pv_profile *content;      /* what reading `data` must give */
    pv_write_options options; /* with which it was written */
} pvg_profile;

/* With which a raw memory profile is read, to give its content. For one thread at a time. */
extern const pv_profiled_binary pvg_profiled_binary;

/* Free the profile whatever the status, and before the context. */
pv_status pvg_generate(pv_context *context, const pvg_target *target, uint64_t seed, pvg_profile *profile);
void pvg_free(pvg_profile *profile);

#endif
