#include "core/cur.h"
#include "os/md5.h"

uint64_t pv_name_hash(pv_string name) {
    uint8_t digest[PV_MD5_SIZE];
    pv_md5(name, digest);
    return pv_load(digest, 8, false);
}
