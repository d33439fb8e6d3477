/* One function of an instrumentation profile, and the arithmetic of adding two of them. */
#ifndef PV_MODEL_RECORD_H
#define PV_MODEL_RECORD_H

#include "core/arena.h"

/* Sums stop here, below the two marks. */
#define PV_LARGEST_COUNTER (UINT64_MAX - 2)
/* No run counts this far. */
#define PV_LARGEST_PLAUSIBLE (UINT64_C(1) << 56)
/* Most sites have no more than this, and sort faster by insertion. */
enum { PV_FEW_VALUES = 32 };

typedef struct pv_site {
    pv_value *values;
    uint32_t count, capacity;
    bool sorted; /* by pv_site_sort; until a merge needs that, the input's order stays and breaks ties on output */
} pv_site;

/* Release 18 numbers the bits of an MC/DC bitmap differently from later ones. Text does not say which it holds. */
typedef enum pv_bitmap_encoding { PV_BITMAP_UNKNOWN, PV_BITMAP_OF_18, PV_BITMAP_SINCE_19 } pv_bitmap_encoding;

/* What most records lack. */
typedef struct pv_extras {
    pv_site *sites[PV_VALUE_KINDS];
    uint32_t site_count[PV_VALUE_KINDS];
    uint32_t bitmap_size;
    uint8_t *bitmap;
    uint64_t *uniform; /* one for each counter, or NULL */
    pv_bitmap_encoding bitmap_encoding;
    uint16_t wave_size;
    bool uniform_from_bits; /* an indexed file keeps one bit for each, so these are all or nothing */
} pv_extras;

typedef struct pv_record {
    uint64_t hash;
    uint64_t *counters; /* at least one */
    pv_extras *extras;  /* or NULL */
    uint32_t counter_count;
    uint32_t name;
} pv_record;

extern const pv_extras pv_no_extras;

static inline const pv_extras *pv_extras_of(const pv_record *record) {
    return record->extras ? record->extras : &pv_no_extras;
}

/* The record's extras, made if it has none. NULL after a reported failure. */
PV_MUST_USE pv_extras *pv_own_extras(pv_arena *arena, pv_record *record);

static inline bool pv_is_marked(const pv_record *record) { return record->counters[0] >= PV_MARK_WARM; }
bool pv_record_is_zero(const pv_record *record);

/* The sum of the counts at all sites, which stops at 2^64-1. */
uint64_t pv_value_total(const pv_extras *extras);

/* By rising value, and equal values by falling count. */
void pv_site_sort(pv_site *site);

/* What adding one record to another met, as bits. */
enum {
    PV_COUNTERS_DIFFER = 1, /* nothing was added */
    PV_MARK_DIFFERS = 2,    /* nothing was added */
    PV_BITMAP_DIFFERS = 4,
    PV_SITES_DIFFER = 8,
    PV_ANY_CONFLICT = 15,
    PV_OVERFLOWED = 16,
};

/* Adds `weight` times `from`, whose sites it may reorder. New values go in `arena`. */
PV_MUST_USE bool pv_record_add(pv_arena *arena, pv_record *to, pv_record *from, uint64_t weight, unsigned *met);
/* The part of that for value sites. */
PV_MUST_USE bool pv_add_sites(pv_arena *arena, pv_extras *to, const pv_extras *from, uint64_t weight, unsigned *met);
/* Multiplies every count but a mark. */
void pv_record_scale(pv_record *record, uint64_t weight, unsigned *met);
/* Makes the record's arrays copies in `arena`. */
PV_MUST_USE bool pv_record_move(pv_arena *arena, pv_record *record);

/* For a message about a conflict: "2 counters [5,3]", "4 bitmap bytes". */
void pv_describe_shape(const pv_record *record, unsigned conflict, char *text, size_t size);
/* The end of that message: what became of the two records. */
const char *pv_conflict_outcome(unsigned conflict);

#endif
