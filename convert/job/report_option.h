/* --report for merge and repair: the JSON report of check, with what was used of each input. */
#ifndef PROFVET_JOB_REPORT_OPTION_H
#define PROFVET_JOB_REPORT_OPTION_H

#include "input/path_list.h"
#include "job/write_profile.h"
#include "print/report/report.h"

typedef struct report_request {
    const char *path; /* NULL if no report is wanted, and nothing is then kept */
    report found;
    bool is_settled;     /* it has been written, or refused */
    bool is_replaceable; /* it went to a file, and not down a pipe */
    output profile;      /* written, and waiting for the report */
} report_request;

extern const option report_option[];

/* Complains and returns false if the report would replace a profile, or has no folder to go in. Otherwise the
 * profile that `save` describes will wait for finish_report. */
bool prepare_report(report_request *wanted, const path_list *inputs, save_options *save);

/* From here on, findings that the job prints are kept as well. */
void start_report(job *run, report_request *wanted);
/* Adds an input that has not been used yet. They are numbered from 0. */
void list_input(report_request *wanted, const char *path);
/* Notes how an input was read, and prints the job's findings as its own. */
void note_input(job *run, report_request *wanted, size_t number, pv_file_info info, pv_input_outline outline,
                pv_status shown_as);
/* Writes and frees the report, and only then commits the profile. Unless the command has `succeeded`, no input was
 * used. */
pv_status finish_report(job *run, report_request *wanted, bool succeeded);
/* Call last. If the command failed before it came to finish_report, this writes a report of why, so that none is left
 * from an earlier run. */
void report_early_failure(report_request *wanted, const char *output_path);

/* Writes a report to a file that appears whole or not at all. Prints findings. */
pv_status save_report(job *run, const report *found, report_format format, const char *path);
/* A run that fails early may not have learnt that this file is one of its inputs. */
bool holds_profile(const char *path);

#endif
