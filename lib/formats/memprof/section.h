/* The MemProf section of an indexed file. Its offsets count from the start of the file. */
#ifndef PV_FORMATS_MEMPROF_SECTION_H
#define PV_FORMATS_MEMPROF_SECTION_H

#include "core/cur.h"
#include "core/out.h"
#include "core/sort.h"
#include "formats/memprof/versions.h"

/* `end` is where the next section starts, or UINT64_MAX if there is none. */
PV_MUST_USE bool pv_mem_read_section(pv_cur *file, uint64_t end, pv_memprof *memprof);
/* Keeps the records and the data accesses that are whole, and says what it drops. */
PV_MUST_USE bool pv_mem_salvage_section(pv_cur file, uint64_t end, pv_memprof *memprof);

/* Where the items of a hash table go. */
typedef struct pv_mem_table_plan {
    pv_keyed *items; /* in the order of the file */
    size_t count;
    uint64_t bucket_count;
    uint64_t *buckets; /* the offset of each one's chain, or 0 */
} pv_mem_table_plan;

/* A section that is laid out, and needs only to be written. Frames and stacks are numbered in the order in which the
 * records use them, and those that none uses are left out. */
typedef struct pv_mem_plan {
    const pv_memprof *memprof;
    pv_mem_target target;
    pv_arena scratch;
    PV_VEC(uint32_t) frames, stacks; /* the profile's ids, by number */
    uint32_t *frame_numbers;         /* by the profile's id */
    uint32_t *stack_numbers;         /* the same; in versions with a radix array, the index there */
    pv_keyed *radix_order;           /* the stacks as the radix array has them, from its end */
    uint32_t radix_words;
    pv_mem_table_plan record_table, frame_table, stack_table;
    pv_memprof_summary summary;
    pv_out data_accesses;
    uint64_t offsets[M_PARTS];
    uint64_t end;
} pv_mem_plan;

/* Lays out a section that starts at `offset`, and reports what the target cannot hold. As with pv_plan_begin, losses
 * only set the context's status. End the plan whatever this returns; a zeroed one may be ended too. */
PV_MUST_USE bool pv_mem_plan_begin(pv_mem_plan *plan, const pv_memprof *memprof, pv_mem_target target,
                                   const pv_write_options *options, uint64_t offset);
void pv_mem_put_section(pv_out *out, const pv_mem_plan *plan);
void pv_mem_plan_end(pv_mem_plan *plan);

#endif
