/* Checks the stored name hashes ahead of the reader, on the caller's threads. Hashing is half the work of reading. */
#include "core/parallel.h"
#include "core/str.h"
#include "formats/indexed/reader.h"

#include <stdatomic.h>

typedef struct proof {
    const pv_cur *chains, *buckets;
    atomic_bool failed;
} proof;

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
           (name_size > PV_LONGEST_PROVEN_NAME || pv_name_hash(name) == hash);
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
        if (!chain_holds(table, bucket)) table->failed = true;
}

bool pv_indexed_prove_hashes(const pv_cur *chains, const pv_cur *buckets) {
    enum { BUCKETS_OF_A_SLICE = 1024 };
    const pv_context *ctx = chains->ps->ctx;
    if (!pv_can_share(ctx)) return false;
    proof table = {.chains = chains, .buckets = buckets};
    pv_in_slices(ctx, pv_left(buckets) / 8, BUCKETS_OF_A_SLICE, prove_buckets, &table);
    return !table.failed;
}
