#include "api/transfer_damage/trial_read.h"

pv_trials pv_begin_trials(const pv_cur *file, const pv_format_row *row) {
    const pv_parse *ps = file->ps;
    enum { LEAST_BUDGET = 16 << 20, BUDGET_FOR_A_BYTE = 16 };
    uint64_t budget = pv_min(ps->work_left, pv_max(LEAST_BUDGET, pv_mul_sat(pv_left(file), BUDGET_FOR_A_BYTE)));
    return (pv_trials){row, {.ctx = ps->ctx, .options = {.audit = true}, .work_left = budget}, budget, false};
}

static pv_verdict verdict_of(const pv_context *ctx, bool ok) {
    if (ctx->status == PV_OVER_LIMIT || ctx->status == PV_NO_MEMORY) return PV_OVER_BUDGET;
    if (ctx->finding_counts[PV_R_UNKNOWN_VERSION]) return PV_BAD_VERSION;
    if (ctx->finding_counts[PV_R_TRUNCATED]) return PV_CUT_OFF;
    if (ctx->finding_counts[PV_R_TRAILING_DATA]) return PV_HAS_A_TAIL;
    return ok && !ctx->finding_counts[PV_R_SUMMARY_MISMATCH] ? PV_SOUND : PV_DAMAGED;
}

pv_verdict pv_try_reading(pv_trials *t, pv_string bytes) {
    pv_context *ctx = t->ps.ctx;
    if (ctx->status != PV_OK) return PV_OVER_BUDGET;
    bool salvaging = ctx->salvaging;
    pv_limits limits = ctx->limits;
    pv_hush hush = pv_hush_begin(ctx);
    memset(ctx->finding_counts, 0, sizeof ctx->finding_counts);
    ctx->salvaging = false;
    ctx->limits.inflated_size = pv_min(limits.inflated_size, t->budget);

    pv_parse ps = t->ps;
    ps.scratch = pv_arena_new(ctx);
    ps.file_size = bytes.size;
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    pv_profile *profile = pv_profile_new(ctx, t->row->family, "");
    pv_verdict result = verdict_of(ctx, profile && pv_ops(profile)->read(t->row, &file, profile));
    t->found_error = pv_found_error(ctx);
    pv_profile_free(profile);
    pv_arena_free(&ps.scratch);
    t->ps.work_left = ps.work_left;
    t->ps.inflated = ps.inflated;

    bool lacked_memory = ctx->status == PV_NO_MEMORY;
    ctx->status = PV_OK;
    ctx->salvaging = salvaging;
    ctx->limits = limits;
    pv_hush_end(ctx, &hush);
    if (lacked_memory) pv_report(ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "no memory for a trial read");
    return result;
}
