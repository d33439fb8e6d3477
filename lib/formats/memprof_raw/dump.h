/* Reading one dump of a raw memory profile. */
#ifndef PV_FORMATS_MEMPROF_RAW_DUMP_H
#define PV_FORMATS_MEMPROF_RAW_DUMP_H

#include "formats/memprof_raw/run.h"

/* Both put the dump's arrays in the parse's scratch arena. */

/* Reads the dump that starts at `file`, and moves past it. */
PV_MUST_USE bool pv_read_dump(pv_cur *file, pv_dump *dump);
/* For `bytes` that pv_read_dump has refused: keeps the entries that are provably whole, and says what it drops. False,
 * with nothing said, if not even the header and the segments are sound. */
PV_MUST_USE bool pv_salvage_dump(pv_cur bytes, pv_dump *dump);

#endif
