/* zlib streams. This is the library's only caller of zlib. */
#ifndef PV_CORE_ZLIB_STREAM_H
#define PV_CORE_ZLIB_STREAM_H

#include "core/cur.h"
#include "core/out.h"

/* Reads a stream of `packed_size` bytes that must inflate to exactly `plain_size`. `plain` lasts as long as the
 * read does. `region` names the content ("the names"). */
PV_MUST_USE bool pv_inflate(pv_cur *c, uint64_t packed_size, uint64_t plain_size, const char *region, pv_cur *plain);

/* Counts bytes against the limits on inflation, as pv_inflate does. */
PV_MUST_USE bool pv_charge_inflation(pv_parse *ps, uint64_t plain_size, pv_place place);

/* Appends the form that both families use: the plain size and the packed size as ULEB128, then the stream. */
void pv_put_compressed(pv_out *out, pv_string plain);

#endif
