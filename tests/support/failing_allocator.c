#include "support/failing_allocator.h"

#include <stdlib.h>

void *pvt_failing_resize(void *user, void *block, size_t old_size, size_t new_size) {
    pvt_failing_allocator *memory = user;
    if (new_size && memory->countdown && --memory->countdown == 0) {
        memory->failed = true;
        return NULL;
    }
    memory->bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}
