/* Builds a policy's finding piece by piece, in a writer in memory. */
#ifndef PV_ANALYSIS_POLICY_MESSAGE_H
#define PV_ANALYSIS_POLICY_MESSAGE_H

#include "analysis/policy.h"

PV_PRINTF(2, 3) void pv_say(pv_out *message, const char *format, ...);
/* Demangles and shortens a name, as pv_demangle_short does. */
void pv_say_name(pv_out *message, pv_string name);
/* "app (with 2 more)". */
void pv_say_build(pv_out *message, const pv_build *build);

typedef void (*pv_describe_fn)(pv_out *message, const pv_change *change);
/* "a (...), b (...) and 3 more". Sorts the changes, heaviest first. Each is of one of the `subjects`. */
void pv_say_heaviest(pv_out *message, pv_change_list *changes, const pv_subject *subjects, pv_describe_fn describe);
/* For a stale function: its share of the base's counts, and what became of it. */
void pv_describe_staleness(pv_out *message, const pv_change *change);

/* Both report the message and free it. False if there was no memory to build it. */
PV_MUST_USE bool pv_report_message(pv_out *message, pv_rule rule);
PV_MUST_USE bool pv_report_message_as(pv_out *message, pv_rule rule, pv_severity severity);

#endif
