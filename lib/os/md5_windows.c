#include "os/md5.h"

#include <stdlib.h>
#include <windows.h>

#include <bcrypt.h>

/* From Windows 10 on, this provider needs no opening. Older headers lack its name. */
#define MD5_PROVIDER ((BCRYPT_ALG_HANDLE)0x21)

void pv_md5(pv_string bytes, uint8_t digest[PV_MD5_SIZE]) {
    BCRYPT_HASH_HANDLE md5 = NULL;
    bool ok = BCryptCreateHash(MD5_PROVIDER, &md5, NULL, 0, NULL, 0, 0) == 0;
    for (size_t done = 0; ok && done < bytes.size;) {
        ULONG piece = bytes.size - done < UINT32_MAX ? (ULONG)(bytes.size - done) : UINT32_MAX;
        ok = BCryptHashData(md5, (PUCHAR)bytes.data + done, piece, 0) == 0;
        done += piece;
    }
    /* No input can make it fail, and with a wrong hash every name would be misread. */
    if (!ok || BCryptFinishHash(md5, digest, PV_MD5_SIZE, 0) != 0) abort();
    BCryptDestroyHash(md5);
}
