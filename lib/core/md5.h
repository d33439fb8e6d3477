/* MD5. This is the library's only caller of libmd. */
#ifndef PV_CORE_MD5_H
#define PV_CORE_MD5_H

#include "core/base.h"

enum { PV_MD5_SIZE = 16 };

void pv_md5(pv_string bytes, uint8_t digest[PV_MD5_SIZE]);

#endif
