/* The indexed inputs of a merge mostly have the same names, so the cache keeps those of the first. */
#include "core/cache.h"
#include "formats/indexed/reader.h"

const pv_names *pv_indexed_known_names(const pv_parse *ps) {
    pv_candidates found = pv_cache_find(ps, PV_CACHED_INDEXED_NAMES, 0);
    return found.count ? found.values[0] : NULL;
}

static bool copy_text(pv_names *names, pv_arena *memory) {
    uint64_t size = 0;
    for (size_t i = 0; i < names->all.count; i++) size += names->all.items[i].text.size;
    char *next = pv_arena_alloc(memory, size, 1);
    for (size_t i = 0; next && i < names->all.count; i++) {
        pv_string *text = &names->all.items[i].text;
        text->data = memcpy(next, text->data, text->size);
        next += text->size;
    }
    return next != NULL;
}

/* A table that can only be searched, and that lies wholly in `memory`. */
static const pv_names *copy_table(const pv_parse *ps, const pv_names *names, pv_arena *memory) {
    pv_names copy = *names;
    copy.text = pv_arena_new(&ps->cache->ctx);
    copy.all.items = pv_arena_copy(memory, names->all.items, names->all.count, sizeof(pv_name));
    if (!copy.all.items || !copy_text(&copy, memory)) return NULL;
    copy.by_hash.slots = pv_arena_copy(memory, names->by_hash.slots, names->by_hash.capacity, sizeof(pv_slot));
    return copy.by_hash.slots ? pv_arena_copy(memory, &copy, 1, sizeof copy) : NULL;
}

bool pv_indexed_offer_names(const pv_parse *ps, const pv_names *names) {
    pv_candidates found = pv_cache_find(ps, PV_CACHED_INDEXED_NAMES, 0);
    if (!ps->cache || found.count || names->all.count == 0) return true;
    pv_arena memory = pv_arena_exact(ps->ctx);
    const pv_names *copy = copy_table(ps, names, &memory);
    if (copy) pv_cache_keep(ps, &found, copy, &memory);
    pv_arena_free(&memory);
    return copy != NULL;
}
