/* The public calls of profvet/order.h. */
#include "analysis/order.h"
#include "api/profile.h"

typedef struct owned_order {
    pv_function_order order; /* first, so that the caller's pointer is this one's */
    pv_arena arena;          /* holds this struct too */
} owned_order;

static bool make_order(const pv_profile *profile, uint64_t tests, pv_arena *arena, pv_function_order *order) {
    pv_context *ctx = profile->ctx;
    size_t count = profile->instr.traces.count;
    if (profile->family != PV_INSTR)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "only an instrumentation profile has temporal traces");
    if (tests && tests >= count)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "%" PRIu64 " test traces leave none of the profile's %zu to order by", tests, count);
    if (count == 0)
        pv_report(ctx, PV_R_EMPTY_PROFILE, PV_NO_NAME,
                  "there are no temporal traces, so the order is empty; build with -ftemporal-profile");
    pv_arena scratch = pv_arena_new(ctx);
    pv_trace_info *traces = pv_arena_alloc(&scratch, count, sizeof *traces);
    for (size_t i = 0; traces && i < count; i++) pv_instr_trace_at(profile, i, &traces[i]);
    size_t learned = count - (size_t)tests;
    bool ok = traces && pv_order_functions(arena, traces, learned, order);
    if (ok && tests) ok = pv_measure_page_faults(&scratch, traces + learned, (size_t)tests, order);
    pv_arena_free(&scratch);
    return ok;
}

pv_status pv_function_order_new(const pv_profile *profile, const pv_order_options *options, pv_function_order **order) {
    pv_context *ctx = profile->ctx;
    pv_order_options known = {0};
    pv_arena arena = pv_arena_new(ctx);
    pv_call_begin(ctx, NULL);
    bool ok = pv_take_options(ctx, &known, sizeof known, options);
    ctx->source = known.source;
    owned_order *owned = ok ? pv_arena_zeroed(&arena, 1, sizeof *owned) : NULL;
    ok = owned && make_order(profile, known.test_traces, &arena, &owned->order);
    if (ok) owned->arena = arena;
    else pv_arena_free(&arena);
    *order = ok ? &owned->order : NULL;
    return pv_call_finish(ctx, ok);
}

void pv_function_order_free(pv_function_order *order) {
    if (!order) return;
    pv_arena arena = ((owned_order *)order)->arena;
    pv_arena_free(&arena);
}
