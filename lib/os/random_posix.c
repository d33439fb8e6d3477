#include "os/random.h"

#include <sys/random.h>
#include <unistd.h>

uint64_t pv_os_random(void) {
    uint64_t bits = 0;
    /* A sandbox may forbid the call. The code's address still varies from run to run. */
    return getentropy(&bits, sizeof bits) == 0 ? bits : (uint64_t)(uintptr_t)&pv_os_random;
}
