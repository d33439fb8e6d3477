/* MD5, from libmd on Linux and from the system elsewhere. */
#ifndef PV_OS_MD5_H
#define PV_OS_MD5_H

#include "profvet.h"

enum { PV_MD5_SIZE = 16 };

void pv_md5(pv_string bytes, uint8_t digest[PV_MD5_SIZE]);

#endif
