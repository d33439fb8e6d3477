/* The function of profvet/stacks.h. */
#include "api/profile.h"

pv_status pv_for_each_stack(const pv_profile *profile, pv_stack_fn visit, void *user) {
    pv_call_begin(profile->ctx, profile->source);
    return pv_call_finish(profile->ctx, pv_ops(profile)->stacks(profile->ctx, profile, visit, user));
}
