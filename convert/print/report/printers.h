/* The printers behind print_report. */
#ifndef PROFVET_PRINT_REPORT_PRINTERS_H
#define PROFVET_PRINT_REPORT_PRINTERS_H

#include "print/report/report.h"

void print_text_report(FILE *stream, const report *found);
void print_github_report(FILE *stream, const report *found);
void print_json_report(FILE *stream, const report *found);
void print_sarif_report(FILE *stream, const report *found);
void print_junit_report(FILE *stream, const report *found);

#endif
