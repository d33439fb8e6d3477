#include "os/system.h"

#include "util/numbers.h"

bool fits_in_memory(size_t size) {
    enum { ALWAYS_FITS = 64 << 20 };
    return size <= ALWAYS_FITS || saturating_sum(size, size / 8) < usable_memory();
}
