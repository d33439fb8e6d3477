/* Raw memory profiles, which a program built with -fmemory-profile writes. */
#ifndef PV_FORMATS_MEMPROF_RAW_ENTRY_POINTS_H
#define PV_FORMATS_MEMPROF_RAW_ENTRY_POINTS_H

#include "core/cur.h"
#include "core/out.h"
#include "model/memprof.h"

#define PV_MEMPROF_RAW_MAGIC "\x81rforpm\xff"

bool pv_memprof_raw_sniff(const pv_cur *file);
PV_MUST_USE bool pv_memprof_raw_read(pv_cur *file, pv_memprof *memprof);
/* Only for a profile that was read from this format without its binary. */
PV_MUST_USE bool pv_memprof_raw_write(const pv_memprof *memprof, const pv_write_options *options, pv_out *out);

#endif
