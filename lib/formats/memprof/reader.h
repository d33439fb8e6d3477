/* The parts of the section's reader. */
#ifndef PV_FORMATS_MEMPROF_READER_H
#define PV_FORMATS_MEMPROF_READER_H

#include "formats/memprof/hash_table.h"

/* The profile's id for each key of a hash table. */
typedef struct pv_mem_keys {
    PV_VEC(pv_keyed) all;
    pv_map by_key;
} pv_mem_keys;

typedef struct pv_mem_reader {
    pv_parse *ps;
    pv_memprof *memprof;
    const pv_mem_version *row;
    uint64_t offsets[M_PARTS];

    uint8_t schema[PV_MEM_FIELD_END];
    size_t schema_size;
    uint64_t fields;

    bool only_lists; /* records are read for `explain`, before the frames that they refer to */
    pv_mem_keys frame_keys, stack_keys;
    PV_VEC(uint32_t) frame_array; /* the profile's id for each frame; PV_NO_ID for one that salvage dropped */
    pv_cur radix;
    uint32_t *stack_at_word; /* the profile's id plus one, for each word of the radix array that started a stack */
    PV_VEC(uint32_t) stack;  /* the one being read */
} pv_mem_reader;

/* Each takes a pv_mem_reader as its `user`. */
extern const pv_mem_table pv_mem_record_table, pv_mem_frame_table, pv_mem_stack_table;

/* Reads the frame array and the radix array. */
PV_MUST_USE bool pv_mem_read_arrays(pv_mem_reader *reader, pv_cur *file);
/* Reads a stack in a record, in the version's form. */
PV_MUST_USE bool pv_mem_read_stack(pv_mem_reader *reader, pv_cur *record, uint32_t *stack);

#endif
