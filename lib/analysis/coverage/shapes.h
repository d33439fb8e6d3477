/* The file tables and mappings that have been met. Equal bytes are decoded once, in whichever objects they stand. */
#ifndef PV_ANALYSIS_COVERAGE_SHAPES_H
#define PV_ANALYSIS_COVERAGE_SHAPES_H

#include "analysis/coverage/source_files.h"
#include "formats/mapping/mapping.h"

/* It is decoded when a record first needs it. */
typedef struct pv_known_table {
    pv_string bytes;
    uint32_t version;
    uint32_t id;
    bool damaged;
    pv_file_table decoded;
    pv_source_file **files; /* for each path, once a mapping has used it. NULL until the table is decoded */
} pv_known_table;

/* Set `files` and `compilation_dir` in a zeroed one. Tables and shapes lie in the coverage's arena, and outlast it. */
typedef struct pv_shape_catalog {
    pv_file_index files;
    pv_string compilation_dir;
    PV_VEC(pv_known_table *) tables;
    PV_VEC(const pv_shape *) shapes;
    pv_map tables_by_hash, shapes_by_bytes;
    pv_mapping_scratch scratch;
} pv_shape_catalog;

void pv_shape_catalog_free(pv_shape_catalog *catalog);

/* Both give NULL after a reported failure. `table` is what the first gave for `stored_table`. */
PV_MUST_USE pv_known_table *pv_table_for(pv_shape_catalog *catalog, const pv_stored_table *stored_table);
PV_MUST_USE const pv_shape *pv_shape_for(pv_shape_catalog *catalog, pv_parse *ps, pv_known_table *table,
                                         const pv_stored_table *stored_table, const pv_stored_record *record);

#endif
