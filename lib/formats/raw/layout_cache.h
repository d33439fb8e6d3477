/* The layouts that a merge has validated. Another run of the same binary is compared with its layout and not parsed
 * again, and its counters are added to the sum's as a few long arrays.
 *
 * The key is all that Layout reads, less the addresses that differ between runs. A hash finds the candidate, and a
 * comparison confirms it. */
#ifndef PV_FORMATS_RAW_LAYOUT_CACHE_H
#define PV_FORMATS_RAW_LAYOUT_CACHE_H

#include "core/bulk.h"
#include "formats/raw/reader.h"

typedef struct pv_known_layout {
    /* The key. */
    const pv_raw_version *row;
    unsigned pointer_size;
    uint32_t llvm_release;
    uint64_t flags;
    bool omits_values;
    uint64_t header[H_FIELDS];
    pv_string sections[S_SECTIONS]; /* those that are compared whole */
    uint64_t *records;
    /* Value data needs the functions' addresses, which must all have moved as far as this one. */
    size_t anchor;
    uint64_t anchor_address;

    size_t function_count;
    pv_run *runs; /* the counters of the records that add without a finding */
    size_t run_count;
    pv_raw_layout rest; /* the others, which Payload reads as usual */
    pv_raw_addresses addresses;
} pv_known_layout;

/* Zeroed but for `arena`, it is empty. */
typedef struct pv_layout_cache {
    pv_arena arena;
    PV_VEC(pv_known_layout *) layouts; /* NULL for one that has been met once */
    pv_map by_hash;
    uint64_t bytes;

    /* Of the input being read. */
    size_t modules;
    pv_raw_frame frame;
    pv_raw_layout layout;
    pv_raw_addresses addresses;
    const pv_known_layout *hit;
    uint64_t slide;     /* of its functions' addresses */
    uint64_t run_total; /* the sum of the counters in its runs */
} pv_layout_cache;

void pv_layout_cache_free(pv_layout_cache *cache);

/* Notes the module, and sets `hit` if its layout is known and the counters in its runs are all plausible. */
void pv_recall_layout(pv_layout_cache *cache, const pv_raw_frame *frame);

/* After an input that raised no finding has been added to `sum`, and while its read is still open. */
PV_MUST_USE bool pv_remember_layout(pv_layout_cache *cache, const pv_instr *sum, size_t function_count);

#endif
