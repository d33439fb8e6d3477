#include "transform/supplement.h"

#include "api/profile.h"

static bool check_profiles(const pv_profile *profile, const pv_profile *samples) {
    pv_context *ctx = profile->ctx;
    if (samples->ctx != ctx)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "supplementing takes two profiles of one context");
    if (profile->family != PV_INSTR || samples->family != PV_SAMPLE)
        return pv_refuse(ctx, PV_R_MIXED_KINDS, PV_NO_NAME,
                         "only an instrumentation profile can be supplemented, and only with a sample profile");
    return !(profile->instr.flags & PV_INSTR_SINGLE_BYTE) ||
           pv_refuse(ctx, PV_R_MIXED_KINDS, PV_NO_NAME, "this profile is %s, which has no counts to lift",
                     pv_instr_kind(profile->instr.flags));
}

pv_status pv_profile_supplement(pv_profile *profile, const pv_profile *samples, const pv_supplement_options *options) {
    pv_supplement_options known = {0};
    pv_call_begin(profile->ctx, samples->source);
    return pv_call_finish(profile->ctx, pv_take_options(profile->ctx, &known, sizeof known, options) &&
                                            check_profiles(profile, samples) &&
                                            pv_supplement(&profile->instr, &samples->sample, &known));
}
