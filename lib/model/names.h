/* The names of one profile, each stored once and identified by its hash (its GUID). */
#ifndef PV_MODEL_NAMES_H
#define PV_MODEL_NAMES_H

#include "core/map.h"
#include "core/parse.h"
#include "core/vec.h"

/* What -funique-internal-linkage-names puts after the name of a static function. */
#define PV_UNIQUE_SUFFIX PV_LITERAL(".__uniq.")

typedef struct pv_name {
    uint64_t hash;
    pv_string text; /* data is NULL while only the hash is known */
} pv_name;

typedef struct pv_names {
    pv_arena text;
    PV_VEC(pv_name) all;
    pv_map by_hash;   /* lacks the names that were appended since the last pv_names_index */
    bool borrows;     /* text that is added is not copied */
    bool uses_cache;  /* some of the text lies in a merge's cache, and the rest in `text` */
    bool has_control; /* some chunk of names that was read into it fails pv_has_stray_control */
} pv_names;

static inline pv_names pv_names_new(pv_context *ctx) { return (pv_names){.text = pv_arena_new(ctx)}; }
void pv_names_free(pv_names *names);

/* The pointer lasts until the next name is added; the text, as long as the table. */
static inline const pv_name *pv_name_at(const pv_names *names, uint32_t id) { return &names->all.items[id]; }

PV_PREFETCHER pv_names_prefetch(const pv_names *names, uint64_t hash) {
    pv_map_prefetch(&names->by_hash, pv_hash(names->text.ctx, hash));
}

/* PV_NO_ID if absent. */
uint32_t pv_names_find(const pv_names *names, uint64_t hash);
/* The text for a hash; data is NULL if it is not known. */
pv_string pv_names_text(const pv_names *names, uint64_t hash);

PV_MUST_USE bool pv_names_reserve(pv_names *names, uint64_t extra);

/* Finds or adds a name, copying its text. Text completes an entry that had only the hash. */
PV_MUST_USE bool pv_names_add(pv_names *names, pv_name name, uint32_t *id);

/* The same for text that lasts as long as the table needs it, and so is not copied. */
PV_MUST_USE bool pv_names_add_lasting(pv_names *names, pv_name name, uint32_t *id);
/* Adds a name that the caller knows to be new, and whose text lasts. Finding it is slow until the table is indexed,
 * which a table that is only walked through never needs. */
PV_MUST_USE static inline bool pv_names_append(pv_names *names, pv_name name, uint32_t *id) {
    *id = (uint32_t)names->all.count;
    return pv_check_item_count(names->text.ctx, *id) && PV_PUSH(names->text.ctx, &names->all, name);
}
/* Adding a name in any other way does this first. */
PV_MUST_USE bool pv_names_index(pv_names *names);

static inline bool pv_names_are_all_cached(const pv_names *names) { return names->uses_cache && !names->text.blocks; }

/* Copies the text of a table that uses a cache, so that it no longer does. */
PV_MUST_USE bool pv_names_own_text(pv_names *names);

/* pv_names_find for hashes that tend to come in the table's order. `previous` is the last result, or PV_NO_ID. */
static inline uint32_t pv_names_find_after(const pv_names *names, uint32_t previous, uint64_t hash) {
    uint32_t next = previous + 1;
    return next < names->all.count && names->all.items[next].hash == hash ? next : pv_names_find(names, hash);
}

/* Adds every name of another table. */
PV_MUST_USE bool pv_names_unite(pv_names *names, const pv_names *other);
/* The known texts in rising order, as an array in `arena`. */
PV_MUST_USE bool pv_names_sorted(const pv_names *names, pv_arena *arena, pv_string **texts, size_t *count);

static inline pv_name pv_name_of(pv_string text) { return (pv_name){pv_name_hash(text), text}; }

/* Sets each one's hash from its text. */
void pv_hash_names(const pv_context *ctx, pv_name *names, size_t count);

/* Whether there is one, other than the byte 01, with which LLVM marks and separates names. */
bool pv_has_stray_control(pv_string names);
/* The content check on a function name that was just read, without and with its finding. True if it passes. */
bool pv_name_is_clean(pv_string text);
bool pv_check_name(pv_parse *ps, pv_string text, pv_place place);

#endif
