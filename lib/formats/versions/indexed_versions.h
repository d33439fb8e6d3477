/* The indexed format's versions as a table, which the reader and the writer both ask for features. */
#ifndef PV_FORMATS_VERSIONS_INDEXED_VERSIONS_H
#define PV_FORMATS_VERSIONS_INDEXED_VERSIONS_H

#include "model/origin.h"
#include "model/record.h"

#define PV_INDEXED_MAGIC UINT64_C(0x8169666f72706cff)

enum { PV_OLDEST_INDEXED = 1, PV_NEWEST_INDEXED = 14 };

/* The sections that the header points to, in the header's order. A version has the first `sections` of them. */
typedef enum pv_indexed_section {
    I_BUCKETS,
    I_MEMPROF,
    I_BINARY_IDS,
    I_TRACES,
    I_VTABLE_NAMES,
    I_SECTIONS
} pv_indexed_section;

typedef struct pv_indexed_version {
    uint8_t version;
    uint8_t sections;
    pv_version_range hashes; /* the versions under which clang hashes as it does under this one */
    bool counter_count;      /* without it a name has one record, whose counters fill its data */
    uint8_t value_kinds;     /* 0 if records have no value block */
    bool summary;
    uint8_t bitmap_byte_width; /* 0 if records have no bitmap */
    pv_bitmap_encoding bitmap_encoding;
    bool uniformity;
} pv_indexed_version;

/* NULL for an unknown version. */
const pv_indexed_version *pv_indexed_version_row(uint32_t version);

static inline bool pv_indexed_has(const pv_indexed_version *row, pv_indexed_section section) {
    return section < row->sections;
}

#endif
