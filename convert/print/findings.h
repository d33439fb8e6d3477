/* Findings that outlive the library's callback, and their one-line form. */
#ifndef PROFVET_PRINT_FINDINGS_H
#define PROFVET_PRINT_FINDINGS_H

#include "util/text.h"

#include <stdio.h>

/* Its strings belong to the list that holds it. */
typedef LIST(pv_finding) finding_list;

void keep_finding(finding_list *list, const pv_finding *finding);
/* Adds a finding of the command's own, which has no place. `source` may be NULL. */
PRINTF_LIKE(4, 5) void add_finding(finding_list *list, pv_rule rule, const char *source, const char *format, ...);
/* The finding takes the message, and frees it. */
void replace_message(pv_finding *finding, const char *message);
void free_finding(pv_finding *finding);
void free_findings(finding_list *list);
/* Appends the findings of `from`, which is left empty. */
void move_findings(finding_list *list, finding_list *from);

size_t count_findings(const finding_list *list, pv_severity severity);
bool has_finding(const finding_list *list, pv_rule rule);
void drop_findings(finding_list *list, pv_rule rule);
/* Lowers the errors to warnings. */
void make_warnings(finding_list *list);
void make_notes(finding_list *list, pv_rule rule);

typedef struct rule_quota {
    size_t shown, held_back;
} rule_quota;

/* Keeps a log short: unless `verbose`, it shows no notes, and only the first findings of each rule. */
typedef struct log_filter {
    bool verbose;
    bool hides_warnings;
    bool shows_notes;                            /* the first few, though it is not verbose */
    rule_quota quotas[PV_RULE_END][PV_NOTE + 1]; /* by severity */
} log_filter;

/* Whether to show the finding. One about all inputs is never held back as a repeat. */
bool admit_to_log(log_filter *filter, const pv_finding *finding, bool is_about_all);
/* Says how many findings of each rule were held back since the last call. */
void print_held_back(FILE *stream, log_filter *filter);

/* Says that no rule has this name, and which may be meant. For the caller to free. */
char *advice_on_rule_name(const char *name);

const char *severity_name(pv_severity severity);
/* A number to sort by: notes, then warnings, then errors. pv_severity's own numbers put notes last. */
int severity_rank(pv_severity severity);
const char *paint_severity(FILE *stream, pv_severity severity);
/* "0x188", "0x188+0x20" inside a zlib stream, or a line number; empty for no place. */
enum { PLACE_TEXT_SIZE = 48 };
void format_place(pv_place place, char text[PLACE_TEXT_SIZE]);
/* FILE:PLACE: error[rule]: function: message */
void print_finding(FILE *stream, const pv_finding *finding);
/* The same with no colour and no line end, for the caller to free. */
char *finding_line(const pv_finding *finding);
/* Its last part: "function: message". */
void print_finding_message(FILE *stream, const pv_finding *finding);

#endif
