/* The file tables and mappings that have been met. Equal bytes are decoded once, in whichever objects they stand. */
#ifndef PV_ANALYSIS_COVERAGE_SHAPES_H
#define PV_ANALYSIS_COVERAGE_SHAPES_H

#include "analysis/coverage/source_files.h"
#include "formats/mapping/mapping.h"

/* It is decoded when a record first needs it. */
typedef struct pv_known_table {
    pv_string bytes;
    uint32_t version;
    bool damaged;
    pv_file_table decoded;
    pv_source_file **files; /* for each path, once a mapping has used it. NULL until the table is decoded */
} pv_known_table;

typedef struct pv_known_shape {
    const pv_shape *shape;
    pv_string bytes; /* of the last record that had it */
    uint32_t body_size, version;
} pv_known_shape;

/* Set `files`, `compilation_dir` and `record_bytes` in a zeroed one. Tables and shapes lie in the coverage's arena, and
 * outlast it. */
typedef struct pv_shape_catalog {
    pv_file_index files;
    pv_string compilation_dir;
    PV_VEC(pv_known_table *) tables;
    PV_VEC(pv_known_shape) shapes;
    pv_map tables_by_hash, shapes_by_content;
    pv_arena record_bytes;
    PV_VEC(pv_source_file *) files_in_hand;
    pv_mapping_scratch scratch;
} pv_shape_catalog;

void pv_shape_catalog_free(pv_shape_catalog *catalog);

/* NULL after a reported failure. */
PV_MUST_USE pv_known_table *pv_table_for(pv_shape_catalog *catalog, const pv_stored_table *stored_table);

typedef struct pv_shaped_record {
    const pv_shape *shape;
    const char *bytes;         /* the record's, in a copy that lasts as long as the catalog */
    const pv_string *own_path; /* of file ID 0, as recorded */
} pv_shaped_record;

/* `table` is what pv_table_for gave for `stored_table`. */
PV_MUST_USE bool pv_find_shape(pv_shape_catalog *catalog, pv_parse *ps, pv_known_table *table,
                               const pv_stored_table *stored_table, const pv_stored_record *record,
                               pv_shaped_record *found);

#endif
