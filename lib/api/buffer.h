/* Growing a caller's pv_buffer. */
#ifndef PV_API_BUFFER_H
#define PV_API_BUFFER_H

#include "core/context.h"

/* Makes room for `capacity` bytes, at least doubling a buffer that is too small. False after a reported failure. */
PV_MUST_USE bool pv_buffer_reserve(pv_context *ctx, pv_buffer *buffer, uint64_t capacity);
/* Puts the NUL after the content, which is dropped unless `ok`. */
void pv_buffer_seal(pv_buffer *buffer, bool ok);

#endif
