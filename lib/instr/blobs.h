/* The two sections that raw and indexed files encode alike: chunks of names, and binary IDs. */
#ifndef PV_INSTR_BLOBS_H
#define PV_INSTR_BLOBS_H

#include "core/cur.h"
#include "core/out.h"
#include "model/names.h"

/* Reads chunks up to the end of `section`. With a stage, it lists the names there. */
PV_MUST_USE bool pv_read_name_chunks(pv_cur section, pv_names *names, struct pv_stage *stage);
/* Appends one chunk, or nothing for no names. Refuses a name that holds the separator. */
PV_MUST_USE bool pv_put_name_chunk(pv_out *out, const pv_string *names, size_t count, bool compress);

/* Takes the IDs as padded or not, whichever ends with `section`. */
PV_MUST_USE bool pv_read_binary_ids(pv_cur section, pv_names *ids, bool *padded);
PV_MUST_USE bool pv_put_binary_ids(pv_out *out, const pv_names *ids, bool padded);

#endif
