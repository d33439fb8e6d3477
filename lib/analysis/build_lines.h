/* Whether the place of a line-based sample still exists in a build. */
#ifndef PV_ANALYSIS_BUILD_LINES_H
#define PV_ANALYSIS_BUILD_LINES_H

#include "core/vec.h"

/* Sorted for lookup. Free it with PV_VEC_FREE. */
typedef PV_VEC(pv_code_line) pv_line_index;

PV_MUST_USE bool pv_index_lines(pv_context *ctx, const pv_code_line *lines, size_t count, pv_line_index *index);

bool pv_has_lines(const pv_line_index *index, uint64_t name_hash);
bool pv_line_has_code(const pv_line_index *index, uint64_t name_hash, uint32_t offset);
/* Whether the function still calls that callee, but only on other lines. A call that the build does not show at all
 * may have been optimised away, so it has not moved. */
bool pv_call_has_moved(const pv_line_index *index, uint64_t name_hash, uint32_t offset, uint64_t callee_hash);

#endif
