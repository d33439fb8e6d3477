#include "os/md5.h"

#include <md5.h>

void pv_md5(pv_string bytes, uint8_t digest[PV_MD5_SIZE]) {
    MD5_CTX md5;
    MD5Init(&md5);
    if (bytes.size) MD5Update(&md5, (const uint8_t *)bytes.data, bytes.size);
    MD5Final(digest, &md5);
}
