/* A file's branches as lcov lists them: by line, with those of a macro on the line that uses it. */
#ifndef PV_ANALYSIS_COVERAGE_LINE_BRANCHES_H
#define PV_ANALYSIS_COVERAGE_LINE_BRANCHES_H

#include "analysis/coverage/coverage.h"

typedef PV_VEC(pv_line_branch) pv_line_branches;

/* Fills an empty list. Branches at one place add up, unless they are to stay `separate`. */
PV_MUST_USE bool pv_list_line_branches(pv_context *ctx, const pv_coverage *coverage, const pv_source_file *file,
                                       bool separate, pv_line_branches *list);

#endif
