#include "formats/memprof/hash_table.h"

#include "core/parallel.h"

static uint64_t bucket_of(const pv_mem_table_plan *table, size_t item) {
    return table->items[item].key & (table->bucket_count - 1);
}

static size_t end_of_chain(const pv_mem_table_plan *table, size_t first) {
    size_t end = first + 1;
    while (end < table->count && bucket_of(table, end) == bucket_of(table, first)) end++;
    return end;
}

static uint64_t rotate_right(uint64_t word, unsigned bits) { return word >> (bits % 64) | word << ((64 - bits) % 64); }

bool pv_mem_order_table(pv_arena *arena, pv_keyed *items, size_t count, pv_mem_table_plan *table) {
    *table = (pv_mem_table_plan){.items = items, .count = count, .bucket_count = 1};
    while (count > 2 && table->bucket_count <= (uint64_t)count * 4 / 3) table->bucket_count *= 2;
    /* With the bucket's bits on top, one sort orders the items by bucket and then by key. */
    unsigned bits = (unsigned)__builtin_ctzll(table->bucket_count);
    for (size_t i = 0; i < count; i++) items[i].key = rotate_right(items[i].key, bits);
    if (!pv_sort_keyed(arena->ctx, items, count)) return false;
    for (size_t i = 0; i < count; i++) items[i].key = rotate_right(items[i].key, 64 - bits);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_chain(table, first);
        if (end - first > UINT16_MAX)
            return pv_refuse(arena->ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                             "more than 65535 GUIDs fall in one bucket of the memory profile's hash table");
    }
    table->buckets = pv_arena_zeroed(arena, table->bucket_count, sizeof *table->buckets);
    return table->buckets != NULL;
}

uint64_t pv_mem_place_table(const pv_mem_plan *plan, pv_mem_table_plan *table, const pv_mem_item_writer *item,
                            uint64_t *offset) {
    for (size_t i = 0; i < table->count; i++) {
        uint64_t *chain_at = &table->buckets[bucket_of(table, i)];
        if (!*chain_at) {
            *chain_at = *offset;
            *offset += sizeof(uint16_t);
        }
        *offset += (item->has_key_size ? 32 : 24) + item->size(plan, table->items[i].index);
    }
    uint64_t buckets_at = *offset + pv_pad8(*offset);
    *offset = buckets_at + (8 * (2 + table->bucket_count));
    return buckets_at;
}

typedef struct table_writer {
    const pv_mem_plan *plan;
    const pv_mem_table_plan *table;
    const pv_mem_item_writer *item;
} table_writer;

static void put_items(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    const table_writer *writer = user;
    const pv_mem_table_plan *table = writer->table;
    (void)lane;
    for (size_t i = from; i < to && !out->failed; i++) {
        if (i == 0 || bucket_of(table, i) != bucket_of(table, i - 1))
            pv_put_uint(out, sizeof(uint16_t), end_of_chain(table, i) - i);
        pv_put_u64(out, table->items[i].key);
        if (writer->item->has_key_size) pv_put_u64(out, 8);
        pv_put_u64(out, writer->item->size(writer->plan, table->items[i].index));
        pv_put_u64(out, table->items[i].key);
        writer->item->put(out, writer->plan, table->items[i].index);
    }
}

void pv_mem_put_table(pv_out *out, const pv_mem_plan *plan, const pv_mem_table_plan *table,
                      const pv_mem_item_writer *item) {
    pv_put_in_slices(out, table->count, put_items, &(table_writer){plan, table, item});
    pv_put_zeros(out, pv_pad8(pv_out_offset(out)));
    pv_put_u64(out, table->bucket_count);
    pv_put_u64(out, table->count);
    for (size_t i = 0; i < table->bucket_count; i++) pv_put_u64(out, table->buckets[i]);
}
