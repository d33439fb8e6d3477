#include "core/loss.h"

#include <stdio.h>

PV_PRINTF(4, 0)
static void lose(pv_context *ctx, pv_rule rule, const char *target, const char *format, va_list arguments) {
    char what[512];
    vsnprintf(what, sizeof what, format, arguments);
    pv_report(ctx, rule, PV_NO_NAME, "%s cannot hold %s; %s", target, what,
              rule == PV_R_WOULD_LOSE_DATA ? "choose another target" : "left out");
}

void pv_lose_data(pv_context *ctx, const pv_write_options *options, const char *target, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lose(ctx, options->allow_loss ? PV_R_LOST_DATA : PV_R_WOULD_LOSE_DATA, target, format, arguments);
    va_end(arguments);
}

void pv_lose_description(pv_context *ctx, const char *target, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lose(ctx, PV_R_LOST_DESCRIPTION, target, format, arguments);
    va_end(arguments);
}
