/* The section of binary IDs, which raw and indexed files encode alike. */
#ifndef PV_FORMATS_INSTR_SHARED_BINARY_IDS_H
#define PV_FORMATS_INSTR_SHARED_BINARY_IDS_H

#include "core/cur.h"
#include "core/out.h"
#include "model/names.h"

/* Takes the IDs as padded or not, whichever ends with `section`. */
PV_MUST_USE bool pv_read_binary_ids(pv_cur section, pv_names *ids, bool *padded);
PV_MUST_USE bool pv_put_binary_ids(pv_out *out, const pv_names *ids, bool padded);

/* For a message: a build ID, or its first 32 bytes. */
typedef struct pv_id_text {
    char text[(2 * 32) + 1];
} pv_id_text;

pv_id_text pv_id_in_hex(pv_string id);

#endif
