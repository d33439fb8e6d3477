#include "formats/memprof_raw/run.h"

static const pv_dump_version rows[PV_NEWEST_MEMPROF_RAW] = {
    {1, PV_MEM_DATA_TYPE_ID, 0, false, 15, 15},
    {2, PV_MEM_MAX_LIFETIME_ACCESS_DENSITY, 0, false, 16, 16},
    {3, PV_MEM_MAX_LIFETIME_ACCESS_DENSITY, 0, true, 17, PV_EVERY_LATER_RELEASE},
    {4, PV_MEM_ACCESS_HISTOGRAM, 8, true, 19, PV_EVERY_LATER_RELEASE},
    {5, PV_MEM_ACCESS_HISTOGRAM, 2, true, 22, PV_EVERY_LATER_RELEASE},
};

const pv_dump_version *pv_dump_version_row(uint64_t number) {
    return number >= 1 && number <= PV_NEWEST_MEMPROF_RAW ? &rows[number - 1] : NULL;
}
