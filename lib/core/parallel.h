/* Work that the caller's threads can share. A slice runs on any of them, so it must not allocate, report or explain. */
#ifndef PV_CORE_PARALLEL_H
#define PV_CORE_PARALLEL_H

#include "core/out.h"

static inline bool pv_can_share(const pv_context *ctx) { return ctx->share != NULL; }

typedef void (*pv_slice_fn)(void *user, size_t from, size_t to);

/* Covers the items from 0 to `count`, at most `slice_size` to a call and in any order. */
void pv_in_slices(const pv_context *ctx, size_t count, size_t slice_size, pv_slice_fn run, void *user);

/* The same, and calls `own` once on the calling thread, where it may do anything. If the context allows, the other
 * threads run slices meanwhile, so neither may touch what the other changes. */
void pv_in_slices_beside(const pv_context *ctx, size_t count, size_t slice_size, pv_slice_fn run, pv_task_fn own,
                         void *user);

/* Calls that run at once have different lanes, below pv_lanes. */
typedef void (*pv_put_slice_fn)(void *user, pv_out *out, size_t lane, size_t from, size_t to);

size_t pv_lanes(const pv_context *ctx, size_t count);
/* Appends what one call of `put` for all the items would. A slice may be put more than once. */
void pv_put_in_slices(pv_out *out, size_t count, pv_put_slice_fn put, void *user);

#endif
