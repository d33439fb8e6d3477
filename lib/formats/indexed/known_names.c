/* The indexed inputs of a merge mostly have the same names, so the cache keeps those of the first. */
#include "core/cache.h"
#include "formats/indexed/reader.h"

const pv_names *pv_indexed_known_names(const pv_parse *ps) {
    pv_candidates found = pv_cache_find(ps, PV_CACHED_INDEXED_NAMES, 0);
    return found.count ? found.values[0] : NULL;
}

/* A table that can only be searched, with the same text. */
static const pv_names *copy_table(const pv_parse *ps, const pv_names *names, pv_arena *memory) {
    pv_names copy = *names;
    copy.text = pv_arena_new(&ps->cache->ctx);
    copy.all.items = pv_arena_copy(memory, names->all.items, names->all.count, sizeof(pv_name));
    if (!copy.all.items) return NULL;
    copy.by_hash.slots = pv_arena_copy(memory, names->by_hash.slots, names->by_hash.capacity, sizeof(pv_slot));
    return copy.by_hash.slots ? pv_arena_copy(memory, &copy, 1, sizeof copy) : NULL;
}

bool pv_indexed_offer_names(const pv_parse *ps, pv_names *names) {
    pv_candidates found = pv_cache_find(ps, PV_CACHED_INDEXED_NAMES, 0);
    if (!ps->cache || found.count || names->all.count == 0 || ps->ctx->finding_counts[PV_R_GARBLED_NAME]) return true;
    const pv_names *copy = pv_names_index(names) ? copy_table(ps, names, &names->text) : NULL;
    names->uses_cache = copy && pv_cache_keep(ps, &found, copy, &names->text);
    return copy != NULL;
}
