/* An allocator that fails one chosen allocation, and counts the bytes in use. */
#ifndef PVT_FAILING_ALLOCATOR_H
#define PVT_FAILING_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pvt_failing_allocator {
    size_t countdown; /* the allocation that brings this to zero fails */
    size_t bytes;
    bool failed;
} pvt_failing_allocator;

/* A pv_resize_fn whose `user` is such an allocator. */
void *pvt_failing_resize(void *user, void *block, size_t old_size, size_t new_size);

#endif
