#include "os/random.h"

#include <windows.h>

#include <bcrypt.h>

uint64_t pv_os_random(void) {
    uint64_t bits = 0;
    /* Failing that, the code's address still varies. */
    NTSTATUS status = BCryptGenRandom(NULL, (PUCHAR)&bits, sizeof bits, BCRYPT_USE_SYSTEM_PREFERRED_RNG);
    return status == 0 ? bits : (uint64_t)(uintptr_t)&pv_os_random;
}
