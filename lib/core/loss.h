/* How a writer says that its format cannot hold something. */
#ifndef PV_CORE_LOSS_H
#define PV_CORE_LOSS_H

#include "core/findings.h"

/* `target` reads like "indexed v7", and the format string like "the MC/DC bitmaps of 3 functions". A writer reports
 * all its losses, and then writes only if the context's status is still PV_OK. */
PV_PRINTF(4, 5)
void pv_lose_data(pv_context *ctx, const pv_write_options *options, const char *target, const char *format, ...);
PV_PRINTF(3, 4) void pv_lose_description(pv_context *ctx, const char *target, const char *format, ...);

#endif
