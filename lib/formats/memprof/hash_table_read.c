/* llvm-profdata walks the chains and a compiler goes through the buckets, so both ways must lead to the same items. */
#include "core/salvage.h"
#include "formats/memprof/hash_table.h"

enum { KEY_SIZE = 8 };
/* So many bytes lie between items in a sound table: a chain's count, or the padding before the bucket array. */
enum { LONGEST_GAP = 7 };

typedef struct table_reader {
    const pv_mem_table *table;
    void *user;
    pv_cur buckets;
    uint64_t bucket_count; /* 0 if the file is cut before the end of the buckets */
    uint64_t items, chains;
} table_reader;

static bool read_item_header(pv_cur *chains, const pv_mem_table *table, uint64_t *key, uint64_t *data_size) {
    pv_place place = pv_here(chains);
    uint64_t hash;
    uint64_t key_size = KEY_SIZE;
    if (!pv_u64(chains, "key hash", &hash) || (table->has_key_size && !pv_u64(chains, "key length", &key_size)) ||
        !pv_u64(chains, "data length", data_size) || !pv_u64(chains, table->key, key))
        return false;
    if (key_size != KEY_SIZE)
        return pv_fail(chains->ps, PV_R_LOOKUP_TABLE, place,
                       "an item of %s has a key of %" PRIu64 " bytes, expected 8; the table is damaged", table->name,
                       key_size);
    return hash == *key || pv_fail(chains->ps, PV_R_LOOKUP_TABLE, place,
                                   "an item of %s has the %s 0x%016" PRIx64 ", but is filed under 0x%016" PRIx64
                                   "; one of them is damaged",
                                   table->name, table->key, *key, hash);
}

static bool check_bucket(const table_reader *reader, uint64_t key, uint64_t chain_at) {
    uint64_t bucket = key & (reader->bucket_count - 1);
    uint64_t target;
    if (!reader->bucket_count || !pv_peek(&reader->buckets, bucket * 8, 8, &target) || target == chain_at) return true;
    return pv_fail(reader->buckets.ps, PV_R_LOOKUP_TABLE, pv_offset_place(reader->buckets.offset + (bucket * 8)),
                   "bucket %" PRIu64 " of %s points to byte %" PRIu64 ", but the chain of the %s 0x%016" PRIx64
                   " is at byte %" PRIu64 ", so a compiler would not find it; the table is damaged",
                   bucket, reader->table->name, target, reader->table->key, key, chain_at);
}

static bool read_chain(table_reader *reader, pv_cur *chains) {
    uint64_t chain_at = chains->offset;
    uint64_t items;
    if (!pv_uint(chains, 2, "items in the chain", &items)) return false;
    if (items == 0)
        return pv_fail(chains->ps, PV_R_LOOKUP_TABLE, pv_offset_place(chain_at),
                       "a chain of %s has no items; was it overwritten with zeros?", reader->table->name);
    reader->chains++;
    for (reader->items += items; items > 0; items--) {
        pv_place place = pv_here(chains);
        uint64_t key;
        uint64_t data_size;
        pv_cur data;
        if (!read_item_header(chains, reader->table, &key, &data_size) ||
            !pv_take(chains, data_size, 1, "the item's data", &data) || !check_bucket(reader, key, chain_at) ||
            !reader->table->read_item(reader->user, key, &data, place))
            return false;
    }
    return true;
}

/* Looks ahead, so that `explain` lists the file in order. A cut file is reported once the chains have been read. */
static bool find_buckets(table_reader *reader, const pv_cur *file, uint64_t buckets_at) {
    uint64_t distance = buckets_at - file->offset;
    uint64_t count;
    if (!pv_peek(file, distance, 8, &count)) return true;
    if (count == 0 || (count & (count - 1)))
        return pv_fail(file->ps, PV_R_LOOKUP_TABLE, pv_offset_place(buckets_at),
                       "%s has %" PRIu64 " buckets, expected a power of two; it or its offset is damaged",
                       reader->table->name, count);
    if (pv_ahead(file, distance + 16, &reader->buckets) && pv_has(&reader->buckets, count, 8))
        reader->bucket_count = count;
    return true;
}

static bool read_buckets(const table_reader *reader, pv_cur *file) {
    pv_place place = pv_here(file);
    uint64_t count;
    uint64_t items;
    uint64_t used = 0;
    if (!pv_u64(file, "NumBuckets", &count) || !pv_u64(file, "NumEntries", &items) ||
        !pv_need(file, count, 8, "a bucket array of the MemProf section"))
        return false;
    for (uint64_t i = 0, target; i < count; i++) {
        if (!pv_u64(file, "bucket", &target)) return false;
        if (target) PV_MEANS(file->ps, "its chain is at 0x%" PRIx64, target);
        used += target != 0;
    }
    return (items == reader->items && used == reader->chains) ||
           pv_fail(file->ps, PV_R_LOOKUP_TABLE, place,
                   "%s declares %" PRIu64 " items in %" PRIu64 " buckets, but holds %" PRIu64 " in %" PRIu64
                   " chains; it is damaged",
                   reader->table->name, items, used, reader->items, reader->chains);
}

bool pv_mem_read_table(pv_cur *file, uint64_t buckets_at, const pv_mem_table *table, void *user) {
    table_reader reader = {.table = table, .user = user};
    if (!find_buckets(&reader, file, buckets_at)) return false;
    pv_cur chains = *file;
    bool is_cut = !pv_has(file, buckets_at - file->offset, 1);
    if (!is_cut && !pv_take(file, buckets_at - file->offset, 1, table->name, &chains)) return false;
    while (buckets_at - chains.offset > LONGEST_GAP)
        if (!read_chain(&reader, &chains)) return false;
    return pv_skip(&chains, buckets_at - chains.offset, "padding") && read_buckets(&reader, file);
}

static bool item_stands_at(const pv_cur *at, const pv_mem_table *table) {
    uint64_t skipped = table->has_key_size ? 8 : 0;
    uint64_t hash;
    uint64_t key_size = KEY_SIZE;
    uint64_t data_size;
    uint64_t key;
    return pv_peek(at, 0, 8, &hash) && pv_peek(at, skipped + 16, 8, &key) && hash == key &&
           (!table->has_key_size || pv_peek(at, 8, 8, &key_size)) && key_size == KEY_SIZE &&
           pv_peek(at, skipped + 8, 8, &data_size) && data_size > 0 && data_size <= pv_left(at);
}

static void drop_gap(pv_parse *ps, const pv_mem_table *table, uint64_t start, uint64_t end) {
    if (end - start > LONGEST_GAP)
        pv_dropped(ps, pv_offset_place(start), "dropped %" PRIu64 " bytes of %s, in which no item is whole",
                   end - start, table->name);
}

bool pv_mem_salvage_table(pv_cur chains, const pv_mem_table *table, void *user) {
    pv_parse *ps = chains.ps;
    uint64_t read_up_to = chains.offset;
    while (!pv_at_end(&chains)) {
        pv_place place = pv_here(&chains);
        pv_cur after = chains;
        pv_cur data;
        uint64_t key;
        uint64_t size;
        if (!item_stands_at(&chains, table) || !read_item_header(&after, table, &key, &size) ||
            !pv_take(&after, size, 1, "the item's data", &data) || !pv_spend(ps, size, place) ||
            !table->read_item(user, key, &data, place)) {
            if (!pv_survives(ps) || !pv_skip(&chains, 1, "damage")) return false;
            continue;
        }
        drop_gap(ps, table, read_up_to, place.position);
        chains = after;
        read_up_to = chains.offset;
    }
    drop_gap(ps, table, read_up_to, chains.offset);
    return true;
}
