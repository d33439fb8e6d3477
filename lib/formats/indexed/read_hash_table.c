/* The on-disk hash table. llvm-profdata walks the chains and a compiler goes through the buckets, so both ways must
 * lead to the same functions. */
#include "core/str.h"
#include "formats/indexed/reader.h"

enum { SMALLEST_ITEM = PV_ITEM_HEADER + 1 + 16 };

typedef struct table_reader {
    const pv_indexed_version *row;
    pv_instr *instr;
    pv_cur buckets;
    uint64_t bucket_count;  /* 0 while the chains are only explained */
    uint64_t names, chains; /* met so far */
    const pv_names *known;  /* another input's names, with their true hashes; or NULL */
    uint32_t latest_known;
    size_t chain_start; /* the id of the first name in the current chain */
    pv_cur *unread_chains;
    uint64_t proven_buckets; /* see pv_read_chains_fn */
} table_reader;

static uint64_t chain_for(const table_reader *table, uint64_t name_hash) {
    uint64_t target;
    return pv_peek(&table->buckets, (name_hash & (table->bucket_count - 1)) * 8, 8, &target) ? target : 0;
}

static bool is_in_proven_bucket(const table_reader *table, uint64_t name_hash) {
    return (name_hash & (table->bucket_count - 1)) < table->proven_buckets;
}

static bool check_bucket(const table_reader *table, uint64_t name_hash, uint64_t chain_at) {
    uint64_t target = chain_for(table, name_hash);
    if (table->bucket_count == 0 || target == chain_at) return true;
    uint64_t bucket = name_hash & (table->bucket_count - 1);
    return pv_fail(table->buckets.ps, PV_R_LOOKUP_TABLE, pv_offset_place(table->buckets.offset + (bucket * 8)),
                   "bucket %" PRIu64 " points to byte %" PRIu64 ", but the function's chain is at byte %" PRIu64
                   ", so a compiler would not find it; the table is damaged",
                   bucket, target, chain_at);
}

/* If so, makes the name point to the cache's text. */
static bool is_known(table_reader *table, pv_name *name) {
    uint32_t id = table->known ? pv_names_find_after(table->known, table->latest_known, name->hash) : PV_NO_ID;
    if (id == PV_NO_ID) return false;
    table->latest_known = id;
    pv_string text = pv_name_at(table->known, id)->text;
    if (!pv_str_equal(text, name->text)) return false;
    name->text = text;
    return true;
}

static uint64_t true_hash_of(const table_reader *table, pv_name name, uint64_t chain_at) {
    bool proven = is_in_proven_bucket(table, name.hash) && name.text.size <= PV_LONGEST_PROVEN_NAME &&
                  chain_for(table, name.hash) == chain_at;
    return proven ? name.hash : pv_name_hash(name.text);
}

/* A bucket leads to one chain, so a name that has passed check_bucket can only repeat one of its own chain. */
static bool check_unrepeated(const table_reader *table, uint64_t name_hash, uint64_t at) {
    enum { SHORT_CHAIN = 16 };
    pv_names *names = &table->instr->names;
    bool repeated = false;
    if (table->bucket_count && names->all.count - table->chain_start <= SHORT_CHAIN) {
        for (size_t id = table->chain_start; id < names->all.count; id++)
            repeated |= names->all.items[id].hash == name_hash;
    } else {
        if (!pv_names_index(names)) return false;
        repeated = pv_names_find(names, name_hash) != PV_NO_ID;
    }
    return !repeated || pv_fail(table->unread_chains->ps, PV_R_LOOKUP_TABLE, pv_offset_place(at),
                                "the name has a second entry, which a compiler would never reach");
}

static bool read_item(table_reader *table, pv_cur *chains, uint64_t chain_at) {
    pv_parse *ps = chains->ps;
    uint64_t at = chains->offset;
    pv_name name;
    pv_string text;
    uint64_t name_size;
    uint64_t data_size;
    if (!pv_u64(chains, "name hash", &name.hash) || !pv_u64(chains, "name length", &name_size) ||
        !pv_u64(chains, "data length", &data_size) || !pv_text(chains, name_size, "name", &text))
        return false;
    if (name_size == 0)
        return pv_fail(ps, PV_R_MISSING_NAME, pv_offset_place(at),
                       "a function has an empty name; the table is damaged");
    ps->function = text;
    name.text = text;
    bool known = is_known(table, &name);
    uint64_t true_hash = known ? name.hash : true_hash_of(table, name, chain_at);
    if (true_hash != name.hash)
        return pv_fail(ps, PV_R_NAME_HASH, pv_offset_place(at),
                       "the stored name hash is 0x%016" PRIx64 ", but the name's is 0x%016" PRIx64
                       "; one of them is damaged",
                       name.hash, true_hash);
    pv_cur data;
    if (!pv_take(chains, data_size, 1, "the function's data", &data) || !check_bucket(table, name.hash, chain_at) ||
        !check_unrepeated(table, name.hash, at))
        return false;
    bool is_sound = known || pv_name_is_clean(name.text);
    if (is_sound && !known) name.text.data = pv_arena_copy(&table->instr->names.text, name.text.data, name_size, 1);
    if (!name.text.data || !pv_indexed_read_records(&data, table->row, &name, is_sound, table->instr)) return false;
    ps->function = PV_NO_NAME;
    table->names++;
    return true;
}

/* Fewer than 8 bytes are the padding before the bucket array. */
static bool read_chains(void *user, uint64_t proven_buckets, bool to_the_end) {
    table_reader *table = user;
    pv_cur *chains = table->unread_chains;
    table->proven_buckets = proven_buckets;
    while (pv_has(chains, 1, 8)) {
        uint64_t first_hash;
        if (!to_the_end && !(pv_peek(chains, 2, 8, &first_hash) && is_in_proven_bucket(table, first_hash))) break;
        pv_place place = pv_here(chains);
        uint64_t items;
        pv_prefetch_input(chains);
        if (!pv_uint(chains, 2, "items in the chain", &items)) return false;
        if (items == 0)
            return pv_fail(chains->ps, PV_R_LOOKUP_TABLE, place,
                           "a chain has no items; was it overwritten with zeros?");
        table->chain_start = table->instr->names.all.count;
        for (uint64_t i = 0; i < items; i++)
            if (!read_item(table, chains, place.position)) return false;
        table->chains++;
    }
    return !to_the_end || pv_skip(chains, pv_left(chains), "padding");
}

/* Indexing each batch of names at once leaves less to do when the other threads have nothing more to hash. */
static bool read_and_index_chains(void *user, uint64_t proven_buckets, bool to_the_end) {
    table_reader *table = user;
    return read_chains(table, proven_buckets, to_the_end) && pv_names_index(&table->instr->names);
}

/* Names that another input has brought are compared, which is cheaper than hashing them. */
static bool read_all_chains(table_reader *table, uint64_t name_count) {
    if (table->known) return pv_instr_reserve_unindexed(table->instr, name_count) && read_chains(table, 0, true);
    return pv_instr_reserve(table->instr, name_count) &&
           pv_indexed_read_hashing_ahead(table->unread_chains, &table->buckets, read_and_index_chains, table);
}

static bool read_buckets(table_reader *table, pv_place place, uint64_t name_count) {
    pv_parse *ps = table->buckets.ps;
    uint64_t used = 0;
    pv_cur buckets = table->buckets;
    uint64_t target;
    for (uint64_t at = 0; pv_peek(&buckets, at, 8, &target); at += 8) used += target != 0;
    while (pv_explaining(ps) && !pv_at_end(&buckets) && pv_u64(&buckets, "bucket", &target))
        if (target) PV_MEANS(ps, "its chain is at 0x%" PRIx64, target);
    if (name_count != table->names || used != table->chains)
        return pv_fail(ps, PV_R_LOOKUP_TABLE, place,
                       "the table declares %" PRIu64 " names in %" PRIu64 " buckets, but holds %" PRIu64 " in %" PRIu64
                       " chains; it is damaged",
                       name_count, used, table->names, table->chains);
    return true;
}

void pv_indexed_explain_chains(pv_cur file, const pv_indexed_version *row, uint64_t buckets_at, pv_instr *instr) {
    pv_cur chains;
    if (!pv_take(&file, pv_min(buckets_at - file.offset, pv_left(&file)), 1, "the table of functions", &chains)) return;
    pv_hush hush = pv_hush_begin(file.ps->ctx);
    read_chains(&(table_reader){.row = row, .instr = instr, .unread_chains = &chains}, 0, true);
    pv_hush_end(file.ps->ctx, &hush);
}

bool pv_indexed_read_table(pv_cur *file, const pv_indexed_version *row, uint64_t buckets_at, pv_instr *instr) {
    table_reader table = {
        .row = row, .instr = instr, .known = pv_indexed_known_names(file->ps), .latest_known = PV_NO_ID};
    pv_cur chains;
    uint64_t name_count;
    if (!pv_take(file, buckets_at - file->offset, 1, "the table of functions", &chains)) return false;
    pv_place place = pv_here(file);
    if (!pv_need(file, 2, 8, "the bucket array") || !pv_u64(file, "NumBuckets", &table.bucket_count) ||
        !pv_u64(file, "NumEntries", &name_count))
        return false;
    if (table.bucket_count == 0 || (table.bucket_count & (table.bucket_count - 1)))
        return pv_fail(file->ps, PV_R_LOOKUP_TABLE, place,
                       "the table has %" PRIu64 " buckets, expected a power of two; it or its offset is damaged",
                       table.bucket_count);
    if (!pv_take(file, table.bucket_count, 8, "the bucket array", &table.buckets)) return false;
    table.unread_chains = &chains;
    instr->names.uses_cache = table.known != NULL;
    return read_all_chains(&table, pv_min(name_count, pv_left(&chains) / SMALLEST_ITEM)) &&
           read_buckets(&table, place, name_count) && (table.known || pv_indexed_offer_names(file->ps, &instr->names));
}
