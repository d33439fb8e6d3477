/* Reads coverage mappings, in two steps. Framing finds where an object's file tables and records lie, and looks inside
 * neither. Decoding checks one of them and makes its model. It depends on nothing but its arguments, so equal bytes
 * need decoding only once, any thread with a pv_parse of its own can do it, and a fault costs only that record. */
#ifndef PV_FORMATS_MAPPING_MAPPING_H
#define PV_FORMATS_MAPPING_MAPPING_H

#include "core/cur.h"
#include "core/vec.h"
#include "model/mapping.h"
#include "model/names.h"

/* One translation unit's file table. Its bytes point into the input. */
typedef struct pv_stored_table {
    pv_string bytes;
    uint64_t offset, stream_at; /* as in a cursor */
    uint64_t hash;              /* of the bytes; records refer to the table by it */
    uint32_t version;           /* of the unit, and so of its records */
} pv_stored_table;

/* One function's record. Its bytes point into the input. */
typedef struct pv_stored_record {
    uint64_t name_hash, function_hash;
    pv_string bytes; /* of the mapping */
    uint64_t offset; /* of the mapping */
    uint64_t header_offset;
    uint64_t stream_at; /* as in a cursor */
    uint32_t table;     /* an index into the frame's tables; PV_NO_ID if none has the record's table hash */
} pv_stored_record;

/* What one object holds, in stored order. A zeroed frame is empty, and one frame can serve object after object. */
typedef struct pv_mapping_frame {
    PV_VEC(pv_stored_table) tables;
    pv_map tables_by_hash;
    const pv_names *names; /* if the caller sets it, findings and `explain` name the function of a record's header */
} pv_mapping_frame;

/* Takes a record, whose table is in the frame by then. False after a reported failure. */
typedef bool (*pv_take_record_fn)(void *user, const pv_stored_record *record);

void pv_mapping_frame_free(pv_context *ctx, pv_mapping_frame *frame);

struct pv_object;

/* Whether the object has both file tables and names. */
bool pv_has_mapping(const struct pv_object *object);

/* Replaces the frame's content with that of the object, and hands out its records in stored order. A fault here costs
 * the whole object. */
PV_MUST_USE bool pv_frame_mapping(pv_parse *ps, const struct pv_object *object, pv_mapping_frame *frame,
                                  pv_take_record_fn take, void *user);

/* Adds the names that the object's records refer to. With a cache in `ps`, which must serve no other table, shared
 * chunks are read once. */
PV_MUST_USE bool pv_read_mapping_names(pv_parse *ps, const struct pv_object *object, pv_names *names);

/* Finds the record's name, and checks that it has a file table. Sets `ps->function`, which later findings name. */
PV_MUST_USE bool pv_identify_record(pv_parse *ps, const pv_stored_record *record, const pv_names *names,
                                    pv_string *name);

/* Whether it is what clang writes for an inline function that the unit does not use. Reports nothing. */
bool pv_record_is_placeholder(const pv_stored_record *record);

/* The paths are in `arena`. `compilation_dir`, unless empty, replaces the directory that the table has. */
PV_MUST_USE bool pv_decode_file_table(pv_parse *ps, const pv_stored_table *stored, pv_string compilation_dir,
                                      pv_arena *arena, pv_file_table *table);

/* Memory that is used again for each record. A zeroed one is empty. */
typedef struct pv_mapping_scratch {
    struct pv_mapping_buffers *buffers;
} pv_mapping_scratch;

void pv_mapping_scratch_free(pv_context *ctx, pv_mapping_scratch *scratch);

/* A mapping's file IDs, which are all that depends on its file table. Only their paths are set. */
typedef struct pv_mapping_head {
    const pv_mapped_file *files;
    uint32_t file_count; /* at least 1 */
    pv_string body;      /* the bytes that follow, which have not been checked */
} pv_mapping_head;

/* The head lasts until the next use of `scratch`. */
PV_MUST_USE bool pv_decode_mapping_head(pv_parse *ps, const pv_stored_record *record, uint32_t path_count,
                                        pv_mapping_scratch *scratch, pv_mapping_head *head);

/* `version` and `path_count` are those of the record's file table. The mapping lasts until the next use of `scratch`.
 * Work and memory are in proportion to the record's size. */
PV_MUST_USE bool pv_decode_mapping(pv_parse *ps, const pv_stored_record *record, uint32_t version, uint32_t path_count,
                                   pv_mapping_scratch *scratch, pv_mapping *mapping);

#endif
