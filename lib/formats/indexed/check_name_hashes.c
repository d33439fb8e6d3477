/* Checks the stored name hashes ahead of the reader, on the caller's threads. Hashing is half the work of reading.
 * Chains normally lie in the order of their buckets, so the reader takes one batch of buckets while the next is
 * checked. */
#include "core/parallel.h"
#include "core/str.h"
#include "formats/indexed/reader.h"

#include <stdatomic.h>

typedef struct proof {
    const pv_cur *chains, *buckets;
    const pv_parse *ps; /* the reader's, and so for its thread alone */
    const pv_instr *like;
    uint64_t proven; /* the buckets below this have passed, and the batch starts here */
    atomic_bool failed;
    pv_read_chains_fn read;
    void *user;
    bool read_ok;
} proof;

/* Comparing a name with another profile's is cheaper than hashing it. */
static bool has_hash(const proof *table, pv_string name, uint64_t hash) {
    pv_string known = table->like ? pv_names_text(&table->like->names, hash) : PV_NO_NAME;
    return (known.data && pv_str_equal(known, name)) || pv_name_hash(name) == hash;
}

/* An item counts only in its own bucket, so chains that overlap cannot multiply the work. */
static bool pass_item(const proof *table, pv_cur *chain, uint64_t bucket) {
    uint64_t hash;
    uint64_t name_size;
    uint64_t data_size;
    if (!pv_peek(chain, 0, 8, &hash) || !pv_peek(chain, 8, 8, &name_size) || !pv_peek(chain, 16, 8, &data_size) ||
        !pv_ahead(chain, PV_ITEM_HEADER, chain) || (hash & ((pv_left(table->buckets) / 8) - 1)) != bucket)
        return false;
    pv_string name = pv_str_head(pv_unread(chain), (size_t)pv_min(name_size, PV_LONGEST_PROVEN_NAME));
    return pv_ahead(chain, name_size, chain) && pv_ahead(chain, data_size, chain) &&
           (name_size > PV_LONGEST_PROVEN_NAME || has_hash(table, name, hash));
}

static bool chain_holds(const proof *table, uint64_t bucket) {
    uint64_t at = 0;
    uint64_t items;
    pv_cur chain;
    if (!pv_peek(table->buckets, 8 * bucket, 8, &at) || at == 0) return true;
    if (!pv_ahead(table->chains, at - table->chains->offset, &chain) || !pv_peek(&chain, 0, 2, &items) ||
        !pv_ahead(&chain, 2, &chain))
        return false;
    pv_prefetch_input(&chain);
    for (; items > 0; items--)
        if (!pass_item(table, &chain, bucket)) return false;
    return true;
}

static void prove_buckets(void *user, size_t from, size_t to) {
    proof *table = user;
    for (size_t bucket = from; bucket < to && !table->failed; bucket++)
        if (!chain_holds(table, table->proven + bucket)) table->failed = true;
}

static void read_proven_chains(void *user) {
    proof *table = user;
    pv_leave_behind(table->ps, table->chains->offset);
    table->read_ok = table->read(table->user, table->proven, false);
}

bool pv_indexed_read_hashing_ahead(const pv_cur *chains, const pv_cur *buckets, pv_read_chains_fn read, void *user) {
    enum { BUCKETS_OF_A_SLICE = 128, BUCKETS_OF_A_BATCH = 64 * BUCKETS_OF_A_SLICE };
    const pv_context *ctx = chains->ps->ctx;
    /* The reader changes its cursor and its parse state all the time, so the other threads get copies. */
    pv_parse byte_order = {.big_endian = chains->ps->big_endian};
    pv_cur unread_chains = *chains;
    pv_cur all_buckets = *buckets;
    unread_chains.ps = all_buckets.ps = &byte_order;

    proof table = {.chains = &unread_chains,
                   .buckets = &all_buckets,
                   .ps = chains->ps,
                   .like = chains->ps->like,
                   .read = read,
                   .user = user};
    uint64_t bucket_count = pv_left(buckets) / 8;
    while (pv_can_share(ctx) && table.proven < bucket_count) {
        size_t batch = (size_t)pv_min(BUCKETS_OF_A_BATCH, bucket_count - table.proven);
        pv_in_slices_beside(ctx, batch, BUCKETS_OF_A_SLICE, prove_buckets, read_proven_chains, &table);
        if (!table.read_ok) return false;
        if (table.failed) break; /* the reader hashes the rest itself, and so finds and reports the fault */
        table.proven += batch;
        unread_chains = *chains;
        unread_chains.ps = &byte_order;
    }
    return read(user, table.proven, true);
}
