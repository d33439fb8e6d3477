/* What the inputs tell of the toolchain that made them, from which the default output version follows. Versions here
 * are indexed versions, and 0 means "no constraint". docs/releases.md gives the rule. */
#ifndef PV_MODEL_ORIGIN_H
#define PV_MODEL_ORIGIN_H

#include "core/base.h"

typedef struct pv_version_range {
    uint8_t first, last;
} pv_version_range;

typedef struct pv_origin {
    uint8_t newest_read;     /* every toolchain involved reads up to this */
    pv_version_range hashes; /* clang computes the front-end hashes under these; empty if the inputs disagree */
    bool may_be_masked;      /* a few hashes suggest release 22 or later, and none contradicts it */
    bool probably_masked;    /* and they are clang's, not rustc's */
    bool release_unclear;    /* front-end raw v5, which releases 10 to 12 write alike but hash differently */

    uint8_t raw_version; /* the newest among the raw inputs, with its layout */
    uint8_t pointer_size;
    bool big_endian;
} pv_origin;

void pv_origin_join(pv_origin *origin, pv_origin other);

#endif
