/* Hex dumps of a profile: bare digits, C arrays, and the listings of xxd, hexdump and od. No library reads all these,
 * and `xxd -r` would need to be told the style. */
#ifndef PV_API_TRANSFER_DAMAGE_HEX_DUMP_H
#define PV_API_TRANSFER_DAMAGE_HEX_DUMP_H

#include "core/lines.h"
#include "core/out.h"

typedef struct pv_hex_dump {
    pv_lines lines; /* on the dump's first line */
    const struct pv_dump_style *style;
    size_t columns; /* where a column of characters starts, or SIZE_MAX */
} pv_hex_dump;

/* Looks, in the lines that start within `reach` bytes, for one that spells a profile's magic number. */
bool pv_find_hex_dump(const pv_cur *file, size_t reach, pv_hex_dump *dump);

/* Decodes up to the first line that does not continue the dump. False only for a limit or a want of memory. */
PV_MUST_USE bool pv_decode_hex_dump(pv_hex_dump dump, pv_out *out);

#endif
