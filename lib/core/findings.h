/* Findings. A rule whose status is not PV_OK also fails the public call in progress. */
#ifndef PV_CORE_FINDINGS_H
#define PV_CORE_FINDINGS_H

#include "core/context.h"

#include <stdarg.h>

#define PV_NO_NAME ((pv_string){0})
#define PV_NO_PLACE ((pv_place){0})

/* The entry of `finding_counts` that counts notes. No rule has this number. */
enum { PV_ALL_NOTES = 0 };

/* For "%.*s": enough of a string to recognise it, leaving room for the rest of the message. */
#define PV_QUOTE(string) (int)pv_min((string).size, 200), (string).size ? (string).data : ""

static inline pv_place pv_offset_place(uint64_t offset) { return (pv_place){.kind = PV_AT_OFFSET, .position = offset}; }

/* Every public call that can report runs between these two. `source` may be NULL. */
void pv_call_begin(pv_context *ctx, const char *source);
pv_status pv_call_end(pv_context *ctx);

/* pv_call_end for a step that returned `ok`. A step can fail on content findings alone, which set no status. */
static inline pv_status pv_call_finish(pv_context *ctx, bool ok) {
    if (!ok && ctx->status == PV_OK) ctx->status = PV_INVALID;
    return pv_call_end(ctx);
}

/* Whether the call in progress, or else the last one, had a finding of severity error. */
bool pv_found_error(const pv_context *ctx);

/* How many findings and notes that call has had. */
uint64_t pv_count_findings(const pv_context *ctx);

/* Between these two, findings are neither delivered nor counted. They still set the status. */
typedef struct pv_hush {
    bool was_hushed;
    uint64_t finding_counts[PV_RULE_END];
} pv_hush;

pv_hush pv_hush_begin(pv_context *ctx);
void pv_hush_end(pv_context *ctx, const pv_hush *hush);

PV_COLD PV_PRINTF(5, 0) void pv_vreport(pv_context *ctx, pv_rule rule, pv_place place, pv_string function,
                                        const char *format, va_list arguments);

/* A finding with no place in a file. Parsers use pv_flag and pv_fail. */
PV_COLD PV_PRINTF(4, 5) void pv_report(pv_context *ctx, pv_rule rule, pv_string function, const char *format, ...);

/* A finding with no place, whose message may be of any length and whose severity may be lower than its rule's. It is
 * for findings that the caller asked for one by one, so it is never folded into "N more like the above". */
PV_COLD void pv_report_whole(pv_context *ctx, pv_rule rule, pv_severity severity, const char *message);

/* A case of a warning's rule that the user can do nothing about. Only a context that wants notes hears of it. */
PV_COLD PV_PRINTF(5, 6) void pv_note(pv_context *ctx, pv_rule rule, pv_place place, pv_string function,
                                     const char *format, ...);

/* pv_report as an expression that is false, for `return pv_refuse(...)`. */
#define pv_refuse(...) (pv_report(__VA_ARGS__), false)

#endif
