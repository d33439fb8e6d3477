/* The statistics of one call stack in a memory profile, stored in as little room as a file gives them. */
#ifndef PV_MODEL_MEMPROF_BLOCK_H
#define PV_MODEL_MEMPROF_BLOCK_H

#include "core/arena.h"
#include "core/out.h"

/* The set of fields 1 to `last`. */
#define PV_MEM_FIELDS_UP_TO(last) (PV_MEM_BIT((last) + 1) - 2)
#define PV_MEM_ALL_FIELDS PV_MEM_FIELDS_UP_TO(PV_MEM_FIELD_END - 1)
/* Those from which a compiler tells a cold allocation. */
#define PV_MEM_HINT_FIELDS                                                                                             \
    (PV_MEM_BIT(PV_MEM_ALLOC_COUNT) | PV_MEM_BIT(PV_MEM_TOTAL_SIZE) | PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME) |              \
     PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY))
/* Those of 64 bits. The others have 32. */
#define PV_MEM_WIDE_FIELDS                                                                                             \
    (PV_MEM_BIT(PV_MEM_TOTAL_ACCESS_COUNT) | PV_MEM_BIT(PV_MEM_MIN_ACCESS_COUNT) |                                     \
     PV_MEM_BIT(PV_MEM_MAX_ACCESS_COUNT) | PV_MEM_BIT(PV_MEM_TOTAL_SIZE) | PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME) |         \
     PV_MEM_BIT(PV_MEM_DATA_TYPE_ID) | PV_MEM_BIT(PV_MEM_TOTAL_ACCESS_DENSITY) |                                       \
     PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY) | PV_MEM_BIT(PV_MEM_ACCESS_HISTOGRAM))

/* In bytes. */
static inline size_t pv_mem_field_width(unsigned field) { return PV_MEM_WIDE_FIELDS & PV_MEM_BIT(field) ? 8 : 4; }
/* The bytes that a set of fields takes. */
size_t pv_mem_fields_size(uint64_t fields);

/* It never changes, so several sites can share one. */
typedef struct pv_mem_block {
    const uint64_t *histogram; /* PV_MEM_ACCESS_HISTOGRAM_SIZE entries, or NULL */
    uint32_t fields;
    uint8_t packed[]; /* those fields in rising order, little-endian */
} pv_mem_block;

/* Copies a block into `arena`, with its histogram. Each value must fit its field. NULL after a reported failure. */
PV_MUST_USE const pv_mem_block *pv_mem_block_pack(pv_arena *arena, const pv_memprof_block *block);
/* The same for a block of another profile, without its histogram. */
PV_MUST_USE const pv_mem_block *pv_mem_block_copy(pv_arena *arena, const pv_mem_block *block);
void pv_mem_block_unpack(const pv_mem_block *stored, pv_memprof_block *block);
/* Appends these fields in rising order, with 0 for those that the block lacks. */
void pv_mem_put_block(pv_out *out, const pv_mem_block *block, uint64_t fields);
/* 0 for a field that the block lacks. */
uint64_t pv_mem_block_value(const pv_mem_block *block, unsigned field);

/* Whether a compiler takes the allocation as cold: it lives long and is seldom accessed. */
bool pv_mem_block_is_cold(const pv_mem_block *block);

#endif
