/* The findings of work that ran on another thread, kept until they can be delivered in order. */
#ifndef PV_CORE_FINDING_LOG_H
#define PV_CORE_FINDING_LOG_H

#include "core/arena.h"
#include "core/vec.h"

/* It must not move. */
typedef struct pv_finding_log {
    pv_context ctx; /* its own, so that a want of memory here raises no further finding */
    pv_arena text;
    PV_VEC(pv_finding) findings;
} pv_finding_log;

/* Makes `worker` keep its findings in `log`. */
void pv_log_begin(pv_finding_log *log, pv_context *worker);
void pv_log_free(pv_finding_log *log);
void pv_log_keep(pv_finding_log *log, const pv_finding *finding);

/* Makes the outcome of the worker's last call, and its findings, those of a whole call of `ctx`. */
pv_status pv_log_deliver(const pv_context *worker, pv_context *ctx, const char *source);

#endif
