/* Reading an input of any format, for pv_read and for a merge. */
#ifndef PV_API_READ_H
#define PV_API_READ_H

#include "api/profile.h"
#include "formats/raw/reader.h"

/* It must not move. */
typedef struct pv_reading {
    pv_parse ps;
    pv_format format;
    pv_profile *profile; /* NULL after a failure */
    pv_raw_file raw;     /* of a raw file that was not salvaged; while it is whole, the profile lacks its records */
} pv_reading;

/* A whole public call of `ctx`, which fills a zeroed `reading`. With a cache, a raw file may be left whole, and the
 * profile may borrow names from the cache. */
pv_status pv_read_input(pv_context *ctx, pv_string bytes, const pv_read_options *options, pv_cache *cache,
                        pv_reading *reading);
/* Hands over a profile that has all its records, and borrows nothing. NULL after a reported failure. */
PV_MUST_USE pv_profile *pv_reading_take_profile(pv_reading *reading);
void pv_reading_free(pv_reading *reading);

#endif
