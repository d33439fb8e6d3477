#include "api/profile.h"

pv_status pv_validate(pv_context *context, const void *data, size_t size, const pv_read_options *options) {
    pv_read_options known;
    pv_call_begin(context, NULL);
    if (!pv_take_read_options(context, &known, options)) return pv_call_end(context);
    known.audit = true;
    pv_profile *profile;
    pv_status status = pv_read(context, data, size, &known, &profile);
    pv_profile_free(profile);
    return status == PV_OK && pv_found_error(context) ? PV_INVALID : status;
}
