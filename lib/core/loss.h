/* How a writer says that its format cannot hold something. */
#ifndef PV_CORE_LOSS_H
#define PV_CORE_LOSS_H

#include "core/findings.h"

/* `target` reads like "indexed v7", and the format string like "the MC/DC bitmaps of 3 functions". A writer reports
 * all its losses, and then writes only if the context's status is still PV_OK. */
PV_PRINTF(4, 5) void pv_report_loss(pv_context *ctx, pv_rule rule, const char *target, const char *format, ...);

/* For measurements, whose loss fails the write unless the options allow it. */
#define pv_lose_data(ctx, options, ...)                                                                                \
    pv_report_loss(ctx, (options)->allow_loss ? PV_R_LOST_DATA : PV_R_WOULD_LOSE_DATA, __VA_ARGS__)
/* For what only describes the measurements, such as names. Its loss never fails the write. */
#define pv_lose_description(ctx, ...) pv_report_loss(ctx, PV_R_LOST_DESCRIPTION, __VA_ARGS__)

#endif
