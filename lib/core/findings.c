#include "core/findings.h"

#include "core/finding_log.h"

#include <stdio.h>

/* Beyond this many findings of one rule in one call, only their number is reported. */
enum { SHOWN_PER_RULE = 10 };
/* Notes are counted apart from their rules, so that they never crowd out a warning. */
enum { SHOWN_NOTES = 100 };

static bool is_cut_short(const pv_context *ctx, pv_rule rule) {
    return rule != PV_R_SALVAGED && ctx->finding_counts[rule] > SHOWN_PER_RULE;
}

static bool is_silent_in_salvage(pv_rule rule) {
    return rule != PV_R_SALVAGED && rule != PV_R_LIMIT && rule != PV_R_OUT_OF_MEMORY;
}

static void deliver(const pv_context *ctx, pv_rule rule, pv_severity severity, pv_place place, pv_string function,
                    const char *message) {
    pv_finding finding = {
        .rule = rule,
        .severity = severity,
        .source = ctx->source,
        .place = place,
        .function = function,
        .message = message,
    };
    if (ctx->hushed) return;
    if (ctx->log) pv_log_keep(ctx->log, &finding);
    else if (ctx->on_finding) ctx->on_finding(ctx->user, &finding);
}

void pv_call_begin(pv_context *ctx, const char *source) {
    ctx->status = PV_OK;
    ctx->source = source;
    ctx->error_message[0] = '\0';
    memset(ctx->finding_counts, 0, sizeof ctx->finding_counts);
}

pv_status pv_call_end(pv_context *ctx) {
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++) {
        if (!is_cut_short(ctx, rule)) continue;
        char message[64];
        snprintf(message, sizeof message, "%" PRIu64 " more like the above",
                 ctx->finding_counts[rule] - SHOWN_PER_RULE);
        deliver(ctx, rule, pv_rule_describe(rule)->severity, PV_NO_PLACE, PV_NO_NAME, message);
    }
    ctx->source = NULL;
    ctx->memory_ceiling = UINT64_MAX;
    return ctx->status;
}

const char *pv_context_error(const pv_context *context) { return context->error_message; }

const char *pv_status_name(pv_status status) {
    static const char *const names[] = {
        [PV_OK] = "ok",
        [PV_INVALID] = "invalid",
        [PV_UNSUPPORTED] = "unsupported",
        [PV_OVER_LIMIT] = "over-limit",
        [PV_NO_MEMORY] = "no-memory",
        [PV_REFUSED] = "refused",
        [PV_IO_ERROR] = "io-error",
        [PV_BAD_ARGUMENT] = "bad-argument",
    };
    return (unsigned)status < PV_COUNT_OF(names) ? names[status] : "unknown";
}

bool pv_found_error(const pv_context *ctx) {
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++)
        if (ctx->finding_counts[rule] && pv_rule_describe(rule)->severity == PV_ERROR) return true;
    return false;
}

uint64_t pv_count_findings(const pv_context *ctx) {
    uint64_t count = 0;
    for (size_t i = 0; i < PV_COUNT_OF(ctx->finding_counts); i++) count += ctx->finding_counts[i];
    return count;
}

pv_hush pv_hush_begin(pv_context *ctx) {
    pv_hush hush = {.was_hushed = ctx->hushed};
    ctx->hushed = true;
    memcpy(hush.finding_counts, ctx->finding_counts, sizeof hush.finding_counts);
    return hush;
}

void pv_hush_end(pv_context *ctx, const pv_hush *hush) {
    memcpy(ctx->finding_counts, hush->finding_counts, sizeof hush->finding_counts);
    ctx->hushed = hush->was_hushed;
}

void pv_vreport(pv_context *ctx, pv_rule rule, pv_place place, pv_string function, const char *format,
                va_list arguments) {
    if (ctx->salvaging && is_silent_in_salvage(rule)) {
        ctx->last_fault = rule;
        ctx->last_fault_place = place;
        return;
    }
    const pv_rule_info *info = pv_rule_describe(rule);
    bool fails_the_call = ctx->status == PV_OK && info->status != PV_OK;
    if (fails_the_call) ctx->status = info->status;
    ctx->finding_counts[rule]++;
    if (is_cut_short(ctx, rule)) return;
    char message[PV_MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    bool is_first_error = info->severity == PV_ERROR && !ctx->error_message[0];
    if (!ctx->hushed && (fails_the_call || is_first_error)) memcpy(ctx->error_message, message, strlen(message) + 1);
    deliver(ctx, rule, info->severity, place, function, message);
}

void pv_report(pv_context *ctx, pv_rule rule, pv_string function, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pv_vreport(ctx, rule, PV_NO_PLACE, function, format, arguments);
    va_end(arguments);
}

void pv_report_whole(pv_context *ctx, pv_rule rule, pv_severity severity, const char *message) {
    if (severity == PV_ERROR) {
        ctx->finding_counts[rule] = pv_max(ctx->finding_counts[rule], 1); /* for pv_found_error */
        if (!ctx->hushed && !ctx->error_message[0]) snprintf(ctx->error_message, PV_MESSAGE_SIZE, "%s", message);
    }
    deliver(ctx, rule, severity, PV_NO_PLACE, PV_NO_NAME, message);
}

void pv_note(pv_context *ctx, pv_rule rule, pv_place place, pv_string function, const char *format, ...) {
    if (!ctx->wants_notes || ctx->salvaging) return;
    uint64_t count = ++ctx->finding_counts[PV_ALL_NOTES];
    if (count == SHOWN_NOTES + 1) deliver(ctx, rule, PV_NOTE, PV_NO_PLACE, PV_NO_NAME, "further notes are left out");
    if (count > SHOWN_NOTES) return;
    char message[PV_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    deliver(ctx, rule, PV_NOTE, place, function, message);
}
