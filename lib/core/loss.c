#include "core/loss.h"

#include <stdio.h>

void pv_report_loss(pv_context *ctx, pv_rule rule, const char *target, const char *format, ...) {
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    pv_report(ctx, rule, PV_NO_NAME, "%s cannot hold %s; %s", target, what,
              rule == PV_R_WOULD_LOSE_DATA ? "choose another target" : "left out");
}
