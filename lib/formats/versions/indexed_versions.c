#include "formats/versions/indexed_versions.h"

static const pv_indexed_version versions[] = {
    /* version, sections, hashes, counter count, value kinds, summary, bitmap byte, bitmap encoding, uniformity */
    {1, 1, {1, 4}, false, 0, false, 0, PV_BITMAP_UNKNOWN, false},
    {2, 1, {1, 4}, true, 0, false, 0, PV_BITMAP_UNKNOWN, false},
    {3, 1, {1, 4}, true, 2, false, 0, PV_BITMAP_UNKNOWN, false},
    {4, 1, {1, 4}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {5, 1, {5, 5}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {6, 1, {6, 6}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {7, 1, {7, 12}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {8, 2, {7, 12}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {9, 3, {7, 12}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {10, 4, {7, 12}, true, 2, true, 0, PV_BITMAP_UNKNOWN, false},
    {11, 4, {7, 12}, true, 2, true, 8, PV_BITMAP_OF_18, false},
    {12, 5, {7, 12}, true, 3, true, 8, PV_BITMAP_SINCE_19, false},
    {13, 5, {13, 0}, true, 3, true, 8, PV_BITMAP_SINCE_19, false},
    {14, 5, {13, 0}, true, 3, true, 1, PV_BITMAP_SINCE_19, true},
};
_Static_assert(PV_COUNT_OF(versions) == PV_NEWEST_INDEXED - PV_OLDEST_INDEXED + 1, "one row for each version");

const pv_indexed_version *pv_indexed_version_row(uint32_t version) {
    return version >= PV_OLDEST_INDEXED && version <= PV_NEWEST_INDEXED ? &versions[version - PV_OLDEST_INDEXED] : NULL;
}
