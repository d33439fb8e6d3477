/* The functions of profvet/build_fit.h. */
#include "analysis/build_staleness.h"
#include "api/profile.h"

pv_status pv_check_build_staleness(const pv_profile *profile, const pv_build *build, const pv_stale_limit *limit) {
    pv_context *ctx = profile->ctx;
    pv_build known_build = {0};
    pv_stale_limit known_limit = {0};
    pv_call_begin(ctx, NULL);
    if (!pv_take_options(ctx, &known_build, sizeof known_build, build) ||
        !pv_take_options(ctx, &known_limit, sizeof known_limit, limit))
        return pv_call_end(ctx);
    ctx->source = known_build.source;
    bool completed = pv_judge_build_staleness(ctx, profile, &known_build, &known_limit);
    return pv_call_finish(ctx, completed && !pv_found_error(ctx));
}

pv_status pv_build_shares_functions(const pv_profile *profile, const pv_build *build, bool *shared) {
    pv_context *ctx = profile->ctx;
    pv_build known = {0};
    *shared = false;
    pv_call_begin(ctx, NULL);
    return pv_call_finish(ctx, pv_take_options(ctx, &known, sizeof known, build) &&
                                   pv_find_shared_function(ctx, profile, &known, shared));
}
