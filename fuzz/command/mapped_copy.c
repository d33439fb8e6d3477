/* ASan would not see a read past the end of a mapped file, so a block of its exact size stands in. */
#include "harness/wrap.h"
#include "os/mapped_file.h"

#include <unistd.h>

PVF_WRAP(bool, map_descriptor, int descriptor, uint64_t size, pv_string *bytes) {
    char *copy = size ? allocated(malloc((size_t)size)) : NULL;
    *bytes = (pv_string){copy, (size_t)size};
    return !copy || pread(descriptor, copy, bytes->size, 0) == (ssize_t)size;
}

PVF_WRAP(void, unmap_bytes, pv_string bytes) { free((void *)bytes.data); }
