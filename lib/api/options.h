/* Taking a caller's options. False means that they were refused, with a finding. */
#ifndef PV_API_OPTIONS_H
#define PV_API_OPTIONS_H

#include "core/findings.h"

/* Copies sized options over a zeroed struct. */
PV_MUST_USE bool pv_take_options(pv_context *ctx, void *known, size_t known_size, const void *given);
/* These also check the values, and leave a struct that can be passed on. */
PV_MUST_USE bool pv_take_read_options(pv_context *ctx, pv_read_options *known, const pv_read_options *given);
PV_MUST_USE bool pv_take_write_options(pv_context *ctx, pv_write_options *known, const pv_write_options *given);

PV_MUST_USE bool pv_check_family(pv_context *ctx, pv_family family);

/* What a message calls the input. */
static inline const char *pv_source_of(const pv_read_options *options) {
    return options->source ? options->source : "the input";
}

#endif
