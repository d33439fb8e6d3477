#include "core/os.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>

uint64_t pv_os_random(void) {
    uint64_t bits = 0;
    /* A sandbox may forbid the call. The code's address still varies from run to run. */
    return getentropy(&bits, sizeof bits) == 0 ? bits : (uint64_t)(uintptr_t)&pv_os_random;
}

void *pv_os_resize(void *block, size_t old_size, size_t new_size) {
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    if (new_size < PV_HUGE_PAGE / 2) return realloc(block, new_size);
    size_t rounded = (new_size + PV_HUGE_PAGE - 1) / PV_HUGE_PAGE * PV_HUGE_PAGE;
    void *large = aligned_alloc(PV_HUGE_PAGE, rounded);
    if (!large) return NULL;
    madvise(large, rounded, MADV_HUGEPAGE);
    if (block) memcpy(large, block, old_size < new_size ? old_size : new_size);
    free(block);
    return large;
}
