/* The target of each format. The build names the format in FUZZED_FORMAT. */
#include "harness/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pv_string input = {(const char *)data, size};
    pvf_session session;
    pv_profile *profile;
    pvf_begin(&session, (pv_limits){0}, 1);
    pvf_verdict verdict = pvf_check(&session, input, &profile);
    bool is_ours = verdict.info.format == FUZZED_FORMAT;
    if (is_ours) {
        pvf_require_same_when_traced(input, verdict);
        pvf_require_limits_hold(input, verdict);
    }
    if (is_ours && profile) {
        pvf_require_round_trip(&session, profile, (pv_write_options){.format = FUZZED_FORMAT, .allow_loss = true});
        pvf_require_some_round_trip(&session, profile);
    }
    pv_profile_free(profile);
    pvf_end(&session);
    return is_ours ? 0 : -1;
}
