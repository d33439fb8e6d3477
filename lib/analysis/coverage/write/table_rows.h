/* The columns and rows of llvm-cov's two kinds of table. Each measure has three columns: total, missed and percentage.
 */
#ifndef PV_ANALYSIS_COVERAGE_WRITE_TABLE_ROWS_H
#define PV_ANALYSIS_COVERAGE_WRITE_TABLE_ROWS_H

#include "analysis/coverage/write/report.h"

enum { PV_COLUMNS_OF_A_MEASURE = 3, PV_LEAST_NAME_WIDTH = 25 };

typedef struct pv_measure_columns {
    size_t member;                /* the offset of its measure in a pv_coverage_summary */
    uint64_t only_with, not_with; /* flags of the report */
    const char *titles[PV_COLUMNS_OF_A_MEASURE];
    uint8_t widths[PV_COLUMNS_OF_A_MEASURE];
} pv_measure_columns;

typedef struct pv_table {
    pv_coverage_report *report;
    const pv_measure_columns *measures;
    size_t measure_count;
    const char *percentage_of_nothing;
    size_t name_width;
    pv_out name; /* in memory: the name for the next row, as it is printed */
} pv_table;

/* Sets the name for the next row, and widens the first column to hold it. */
PV_MUST_USE bool pv_set_row_name(pv_table *table, pv_string name);

/* The titles, and a rule under them. */
void pv_put_table_head(pv_table *table, const char *name_title);
void pv_put_table_row(pv_table *table, const pv_coverage_summary *summary);
/* A rule, and the row TOTAL. */
PV_MUST_USE bool pv_put_table_total(pv_table *table, const pv_coverage_summary *total);

#endif
