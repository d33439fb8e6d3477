/* What the inputs of a merge have in common, so that it is worked out once. Threads share a cache. Its values never
 * change, last as long as it does, and point only to each other. A reader's result is the same with it and without. */
#ifndef PV_CORE_CACHE_H
#define PV_CORE_CACHE_H

#include "core/map.h"
#include "core/parse.h"
#include "core/vec.h"
#include "os/mutex.h"

typedef enum pv_cache_kind {
    PV_CACHED_NAME_CHUNK,
    PV_CACHED_LAYOUT,
    PV_CACHED_SIGHTING, /* of a layout that was not kept */
    PV_CACHED_SEQUENCE, /* of a raw file's layouts */
    PV_CACHED_INDEXED_NAMES,
    PV_CACHE_KINDS
} pv_cache_kind;

typedef struct pv_cache_entry {
    pv_cache_kind kind;
    const void *value;
} pv_cache_entry;

/* It must not move. */
typedef struct pv_cache {
    pv_context ctx; /* reports to nobody: what does not fit is just not kept */
    pv_os_mutex lock;
    pv_arena arena;
    PV_VEC(pv_cache_entry) entries;
    pv_map by_hash;
    uint64_t sizes[PV_CACHE_KINDS];
} pv_cache;

void pv_cache_init(pv_cache *cache, const pv_context *parent);
/* Leaves it empty. */
void pv_cache_free(pv_cache *cache);

/* The bytes that the values of one kind take. */
uint64_t pv_cache_size(pv_cache *cache, pv_cache_kind kind);

/* Chosen collisions cost no more comparisons than this. */
enum { PV_MOST_CANDIDATES = 4 };

/* The values under one hash. A hash proves nothing, so the caller compares each one's key. */
typedef struct pv_candidates {
    pv_cache_kind kind;
    uint64_t hash;
    const void *values[PV_MOST_CANDIDATES];
    size_t count;
} pv_candidates;

/* Finds none if the read has no cache. */
pv_candidates pv_cache_find(const pv_parse *ps, pv_cache_kind kind, uint64_t hash);

/* Adds a value beside those that were found, and takes over `memory`, in which it lies. False, with nothing changed, if
 * there is no room, or if another thread has added one meanwhile. */
bool pv_cache_keep(const pv_parse *ps, const pv_candidates *found, const void *value, pv_arena *memory);

/* What working a value out took of an input's budgets. */
typedef struct pv_cost {
    uint64_t work, inflated;
} pv_cost;

/* `before` is a copy of `ps` from the start of that work. */
static inline pv_cost pv_cost_since(const pv_parse *ps, const pv_parse *before) {
    return (pv_cost){before->work_left - ps->work_left, ps->inflated - before->inflated};
}

/* An input pays for a value that it finds. If it cannot, it does the work itself, and meets the limit in its place. */
bool pv_pay_if_able(pv_parse *ps, pv_cost cost);

#endif
