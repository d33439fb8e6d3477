/* What a run found in its inputs, and the forms in which that is printed. docs/check.md gives the formats. */
#ifndef PROFVET_PRINT_REPORT_REPORT_H
#define PROFVET_PRINT_REPORT_REPORT_H

#include "print/findings.h"

/* What a merge took from an input. */
typedef enum file_use { USE_UNSTATED, USED_WHOLE, USED_SALVAGED, USED_NONE } file_use;

typedef struct file_report {
    char *path;
    pv_file_info info;
    const char *kind; /* NULL if the file could not be read as a profile */
    size_t functions;
    uint64_t total;
    uint64_t memory_records; /* beside the counts */
    uint64_t raw_stacks;     /* of a raw memory profile that was read without its binary, and so has no functions */
    file_use used;
    bool is_binary; /* and so what is told of it is about its coverage mapping */
    bool unopened;  /* its finding went to standard error */
    bool sound;     /* if it is not valid, that is only for the policy */
    bool excused;   /* it is bad, but within the budget, and its errors have become warnings */
    finding_list findings;
} file_report;

/* A merge can succeed without its bad inputs, or fail for a reason that is no finding. */
typedef enum run_outcome { OUTCOME_BY_FINDINGS, OUTCOME_PASSED, OUTCOME_FAILED } run_outcome;

/* Zeroed, it is empty. */
typedef struct report {
    run_outcome outcome;
    LIST(file_report) files;
    finding_list overall; /* about no single file */
    const char *config;   /* the policy's file, or NULL */
    bool fail_on_warning;
    bool verbose; /* the text and GitHub reports leave nothing out */
} report;

/* With no `kind` for NULL, which stands for a file that was refused. */
pv_input_outline outline_of(const pv_profile *profile);

void describe_file(file_report *file, pv_file_info info, pv_input_outline outline);
/* Takes the findings, and leaves their list empty. The result lasts until the next file is added. */
file_report *add_file(report *found, const char *path, pv_file_info info, pv_input_outline outline,
                      finding_list *findings);
/* Marks a run that could not do its work as failed, with what it has complained of as findings. */
void add_complaints(report *found);
void free_report(report *found);

/* NULL if it is not known. */
const char *format_name_of(const file_report *file);
/* It was read, and none of its findings is an error. */
bool is_valid(const file_report *file);
size_t count_valid(const report *found);
/* The first finding of findings_at(index) that fails the run; or NULL. */
const pv_finding *first_failure(const report *found, size_t index);
bool has_passed(const report *found);

/* Each file's findings, then the overall ones. NULL past those. */
const finding_list *findings_at(const report *found, size_t index);

typedef struct rule_tally {
    pv_rule rule;
    pv_severity severity; /* the highest met */
    size_t findings, files;
} rule_tally;

/* The rules that fired: errors first, then the most frequent. */
typedef struct report_summary {
    rule_tally rules[PV_RULE_END];
    size_t rule_count;
    size_t errors, warnings, notes;
} report_summary;

report_summary summarise(const report *found);
/* The same, but its rules count notes only if the report is verbose. */
report_summary summarise_for_log(const report *found);

/* In the order of the choices of --format. */
typedef enum report_format { REPORT_TEXT = 1, REPORT_JSON, REPORT_SARIF, REPORT_GITHUB, REPORT_JUNIT } report_format;
#define REPORT_FORMAT_NAMES "text|json|sarif|github|junit"

void print_report(FILE *stream, const report *found, report_format format);

#endif
