/* The block of value data, which raw and indexed files encode alike. */
#ifndef PV_FORMATS_INSTR_SHARED_VALUE_DATA_H
#define PV_FORMATS_INSTR_SHARED_VALUE_DATA_H

#include "core/cur.h"
#include "core/out.h"
#include "formats/instr_shared/write_plan.h"

/* A site's number of values is one byte. */
enum { PV_MOST_SITE_VALUES = 255 };
enum { PV_VALUE_BLOCK_HEADER = 8 };

/* Turns an address into a name hash on reading, and back on writing. NULL leaves values as they are. */
typedef struct pv_value_map {
    uint64_t (*translate)(const void *table, pv_value_kind kind, uint64_t value);
    const void *table;
} pv_value_map;

/* What follows a block's header, which gave `size` and `kind_count`. */
PV_MUST_USE bool pv_read_value_kinds(pv_cur *c, uint32_t size, uint32_t kind_count, unsigned kinds,
                                     const pv_value_map *map, pv_arena *arena, pv_record *record);

/* Reads a block into the record's extras. `kinds` is how many the file's version has. Most are a bare header. */
PV_MUST_USE static inline bool pv_read_value_block(pv_cur *c, unsigned kinds, const pv_value_map *map, pv_arena *arena,
                                                   pv_record *record) {
    uint32_t size;
    uint32_t kind_count;
    if (!pv_need(c, PV_VALUE_BLOCK_HEADER, 1, "the value data") || !pv_u32(c, "TotalSize", &size) ||
        !pv_u32(c, "NumValueKinds", &kind_count))
        return false;
    return (size == PV_VALUE_BLOCK_HEADER && kind_count == 0) ||
           pv_read_value_kinds(c, size, kind_count, kinds, map, arena, record);
}

/* Passes over the block if it is exactly what a runtime writes for these sites and no values. Reports nothing. */
bool pv_pass_empty_value_block(pv_cur *c, const uint16_t site_count[PV_VALUE_KINDS]);

uint64_t pv_value_block_size(const pv_plan *plan, const pv_record *record);
void pv_put_value_block(pv_out *out, pv_plan *plan, const pv_record *record, const pv_value_map *map);

#endif
