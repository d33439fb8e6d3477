/* Sections of names, which raw and indexed files store as chunks, plain or compressed. */
#ifndef PV_FORMATS_INSTR_SHARED_NAME_CHUNKS_H
#define PV_FORMATS_INSTR_SHARED_NAME_CHUNKS_H

#include "core/cur.h"
#include "core/out.h"
#include "model/names.h"

/* Reads chunks up to the end of `section`. The names stay where they were inflated: in the table's own arena, or in
 * the cache. */
PV_MUST_USE bool pv_read_name_chunks(pv_cur section, pv_names *names);
/* The same for the only table that ever uses its cache, and which therefore has the names of each cached chunk. */
PV_MUST_USE bool pv_read_new_name_chunks(pv_cur section, pv_names *names);
/* Appends one chunk, or nothing for no names. Refuses a name that holds the separator. */
PV_MUST_USE bool pv_put_name_chunk(pv_out *out, const pv_string *names, size_t count, bool compress);

#endif
