/* The section's hash tables: chains of items, padding, and a bucket array. A key has 64 bits and is its own hash. */
#ifndef PV_FORMATS_MEMPROF_HASH_TABLE_H
#define PV_FORMATS_MEMPROF_HASH_TABLE_H

#include "core/sort.h"
#include "formats/memprof/section.h"

typedef struct pv_mem_table {
    const char *name;  /* "the record table" */
    const char *key;   /* "GUID" */
    bool has_key_size; /* an item says that its key has 8 bytes */
    /* Reads all of an item's data. `place` is the item's. */
    bool (*read_item)(void *user, uint64_t key, pv_cur *data, pv_place place);
} pv_mem_table;

/* Reads the chains, and the bucket array at `buckets_at`, which is not before the cursor. */
PV_MUST_USE bool pv_mem_read_table(pv_cur *file, uint64_t buckets_at, const pv_mem_table *table, void *user);
/* Finds the items without the buckets: each has its key twice, which proves where it is. Reports those that it drops.
 */
PV_MUST_USE bool pv_mem_salvage_table(pv_cur chains, const pv_mem_table *table, void *user);

/* An item to write, known by its index. */
typedef struct pv_mem_item_writer {
    bool has_key_size;
    uint64_t (*size)(const pv_mem_plan *plan, uint32_t index);
    void (*put)(pv_out *out, const pv_mem_plan *plan, uint32_t index);
} pv_mem_item_writer;

/* Takes `count` items with their keys, which must differ, and sorts them as the file has them. */
PV_MUST_USE bool pv_mem_order_table(pv_arena *arena, pv_keyed *items, size_t count, pv_mem_table_plan *table);
/* Moves `offset` from the table's start to its end, and returns where the bucket array is. */
uint64_t pv_mem_place_table(const pv_mem_plan *plan, pv_mem_table_plan *table, const pv_mem_item_writer *item,
                            uint64_t *offset);
void pv_mem_put_table(pv_out *out, const pv_mem_plan *plan, const pv_mem_table_plan *table,
                      const pv_mem_item_writer *item);

#endif
