/* Gives each path one source file, after the caller's changes to paths. */
#ifndef PV_ANALYSIS_COVERAGE_SOURCE_FILES_H
#define PV_ANALYSIS_COVERAGE_SOURCE_FILES_H

#include "analysis/coverage/coverage.h"
#include "core/map.h"

/* Set `coverage` and the changes in a zeroed one. */
typedef struct pv_file_index {
    pv_coverage *coverage;
    const pv_renaming *changes;
    size_t change_count;
    pv_map by_path;
    PV_VEC(char) changed_path;
} pv_file_index;

void pv_file_index_free(pv_file_index *index);

/* Finds or adds the file for a path as a mapping has it. NULL after a reported failure. */
PV_MUST_USE pv_source_file *pv_source_file_for(pv_file_index *index, pv_string recorded_path);

/* Drops the files that no function lies in, and sorts and numbers the rest. Indexes of them are then of no use. */
void pv_sort_source_files(pv_coverage *coverage);

/* If `path` is `folder` or lies under it, sets `rest` to what follows the folder and its separator. */
bool pv_path_is_under(pv_string path, pv_string folder, pv_string *rest);

/* Mappings come from any system, so both kinds count. */
static inline bool pv_is_path_separator(int byte) { return byte == '/' || byte == '\\'; }

#endif
