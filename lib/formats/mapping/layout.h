/* What the versions of a coverage mapping differ in. A unit stores its version less one. */
#ifndef PV_FORMATS_MAPPING_LAYOUT_H
#define PV_FORMATS_MAPPING_LAYOUT_H

#include "formats/mapping/mapping.h"

enum {
    PV_OLDEST_MAPPING = 2,
    PV_MAPPING_WITH_RECORD_SECTION = 4, /* and with file tables that may be compressed */
    PV_MAPPING_WITH_BRANCHES = 5,
    PV_MAPPING_WITH_DIRECTORY = 6,
    PV_MAPPING_WITH_DECISIONS = 7,
    PV_NEWEST_MAPPING = 7
};

static inline pv_cur pv_reopen(pv_parse *ps, pv_string bytes, uint64_t offset, uint64_t stream_at, const char *region) {
    pv_cur c = pv_cur_open(ps, bytes.data, bytes.size);
    c.offset = offset;
    c.stream_at = stream_at;
    c.region = region;
    return c;
}

/* The place of another offset in the bytes that `c` is in. */
static inline pv_place pv_place_near(const pv_cur *c, uint64_t offset) {
    pv_cur moved = *c;
    moved.offset = offset;
    return pv_here(&moved);
}

#endif
