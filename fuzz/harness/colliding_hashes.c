/* The cache's hashes mostly tell keys apart, which would hide a field that a comparison of keys leaves out. So under
 * one seed they all collide. */
#include "core/cache.h"
#include "harness/session.h"
#include "harness/wrap.h"

PVF_WRAP(pv_candidates, pv_cache_find, const pv_parse *ps, pv_cache_kind kind, uint64_t hash) {
    return real_pv_cache_find(ps, kind, ps->ctx->hash_seed == PVF_COLLIDING_SEED ? 0 : hash);
}
