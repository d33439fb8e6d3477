#include "core/finding_log.h"

#include "core/findings.h"
#include "core/str.h"

/* A name can inflate to hundreds of megabytes, and stand in many findings. */
enum { LONGEST_KEPT_NAME = 65536 };

void pv_log_begin(pv_finding_log *log, pv_context *worker) {
    *log = (pv_finding_log){.text = pv_arena_new(&log->ctx)};
    pv_context_fork(&log->ctx, worker);
    worker->log = log;
}

void pv_log_free(pv_finding_log *log) {
    PV_VEC_FREE(&log->ctx, &log->findings);
    pv_arena_free(&log->text);
}

static pv_string keep_name(pv_finding_log *log, pv_string name) {
    pv_string latest = log->findings.count ? log->findings.items[log->findings.count - 1].function : PV_NO_NAME;
    name = pv_str_head(name, LONGEST_KEPT_NAME);
    if (name.size == 0) return PV_NO_NAME;
    return pv_str_equal(name, latest) ? latest
                                      : (pv_string){pv_arena_copy(&log->text, name.data, name.size, 1), name.size};
}

void pv_log_keep(pv_finding_log *log, const pv_finding *finding) {
    pv_finding kept = *finding;
    kept.function = keep_name(log, finding->function);
    kept.message = pv_arena_copy(&log->text, finding->message, strlen(finding->message) + 1, 1);
    if (log->ctx.status == PV_OK && PV_RESERVE(&log->ctx, &log->findings, 1))
        log->findings.items[log->findings.count++] = kept;
}

pv_status pv_log_deliver(const pv_context *worker, pv_context *ctx, const char *source) {
    const pv_finding_log *log = worker->log;
    for (size_t i = 0; ctx->on_finding && i < log->findings.count; i++)
        ctx->on_finding(ctx->user, &log->findings.items[i]);
    pv_call_begin(ctx, source);
    if (log->ctx.status != PV_OK) {
        pv_report(ctx, log->ctx.status == PV_NO_MEMORY ? PV_R_OUT_OF_MEMORY : PV_R_LIMIT, PV_NO_NAME, "%s",
                  log->ctx.error_message);
        return pv_call_end(ctx);
    }
    pv_call_end(ctx);
    memcpy(ctx->finding_counts, worker->finding_counts, sizeof ctx->finding_counts);
    memcpy(ctx->error_message, worker->error_message, strlen(worker->error_message) + 1);
    return ctx->status = worker->status;
}
