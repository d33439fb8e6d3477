#include "os/md5.h"

#include <CommonCrypto/CommonDigest.h>

/* Apple warns that MD5 is no longer secure. Here it is part of the file formats. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

void pv_md5(pv_string bytes, uint8_t digest[PV_MD5_SIZE]) {
    CC_MD5_CTX md5;
    CC_MD5_Init(&md5);
    for (size_t done = 0; done < bytes.size;) {
        CC_LONG piece = bytes.size - done < UINT32_MAX ? (CC_LONG)(bytes.size - done) : UINT32_MAX;
        CC_MD5_Update(&md5, bytes.data + done, piece);
        done += piece;
    }
    CC_MD5_Final(digest, &md5);
}
