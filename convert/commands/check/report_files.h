/* Where check's reports go: --format for standard output, and --report FORMAT=FILE for each other. */
#ifndef PROFVET_COMMANDS_CHECK_REPORT_FILES_H
#define PROFVET_COMMANDS_CHECK_REPORT_FILES_H

#include "job/report_option.h"

typedef struct report_file {
    int format; /* a report_format */
    const char *path;
} report_file;

typedef struct report_files {
    int format; /* on standard output; 0 if none was asked for */
    word_list given;
    LIST(report_file) files;
} report_files;

/* Their values are the report_files. */
extern const option report_file_options[];

/* Complains and returns false for a bad value, or if two reports would go to one place. */
bool parse_report_files(report_files *wanted);
/* Complains and returns false if a report would replace an input. That report is then not written. */
bool reports_spare(report_files *wanted, const path_list *inputs);
/* Writes them all, and frees what was parsed. False if one could not be written. */
bool write_reports(job *run, report_files *wanted, const report *found);

#endif
