/* An input that has been read and checked in a context of its own, so that several threads can each prepare one. */
#ifndef PV_API_PREPARED_H
#define PV_API_PREPARED_H

#include "api/read.h"
#include "core/finding_log.h"

/* What a merger of either sort prepares its inputs with. It must not move. */
typedef struct pv_preparer {
    pv_context *ctx;
    pv_cache cache;
    bool uses_cache;
} pv_preparer;

struct pv_prepared {
    const pv_preparer *preparer;
    pv_context worker;
    uint64_t memory_before; /* what the worker started from */
    pv_finding_log log;
    pv_reading reading; /* belongs to the worker until it is reported, and then to the merger's context */
    pv_input_outline outline;
    bool reported, used;
    pv_status status; /* once it is */
};

/* `memory_in_use` counts against the memory limit. NULL, with nothing reported, if there is no memory to start. */
pv_prepared *pv_prepare(const pv_preparer *preparer, pv_string bytes, const pv_read_options *options,
                        uint64_t memory_in_use);

/* Adds a sound input to a merger's sum, in a call of its own. It may use up the reading. */
typedef pv_status (*pv_commit_fn)(void *merger, pv_prepared *prepared, uint64_t weight);

/* The body of pv_merger_add_input and pv_raw_merger_add_input. */
pv_status pv_add_input(const pv_preparer *preparer, const pv_input *input, pv_input_outline *outline,
                       pv_commit_fn commit, void *merger);

#endif
