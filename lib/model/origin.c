#include "model/origin.h"

static uint8_t tighter_ceiling(uint8_t a, uint8_t b) { return (uint8_t)(a && b ? pv_min(a, b) : pv_max(a, b)); }

void pv_origin_join(pv_origin *origin, pv_origin other) {
    origin->newest_read = tighter_ceiling(origin->newest_read, other.newest_read);
    origin->hashes.first = (uint8_t)pv_max(origin->hashes.first, other.hashes.first);
    origin->hashes.last = tighter_ceiling(origin->hashes.last, other.hashes.last);
    origin->may_be_masked |= other.may_be_masked;
    origin->probably_masked |= other.probably_masked;
    origin->release_unclear |= other.release_unclear;
    if (other.raw_version <= origin->raw_version) return;
    origin->raw_version = other.raw_version;
    origin->pointer_size = other.pointer_size;
    origin->big_endian = other.big_endian;
}
