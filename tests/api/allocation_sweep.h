/* Fails each allocation in turn: the call must say that memory ran out, and nothing may leak. */
#ifndef PVT_API_ALLOCATION_SWEEP_H
#define PVT_API_ALLOCATION_SWEEP_H

#include "core/arena.h"
#include "support/harness.h"

#include <stdlib.h>

typedef struct trial {
    size_t failing; /* the allocation that fails, from 1 */
    size_t allocations, bytes, reports;
    pv_context *context;
    bool finished;  /* later allocations are the test's own */
    bool recovered; /* the task did without the memory, and its result is right */
} trial;

static size_t failures_tried, arena_calls;
static pv_share_fn lender;

/* An arena serves most requests from a block that it has. The linker sends them here first, where the rest of that
 * block is given up, so that each request reaches the allocator and can fail. */
static pv_arena *exhausted(pv_arena *arena) {
    arena->left = arena->block_size = 0;
    arena_calls++;
    return arena;
}

/* Or the next request would be served inline. */
static void *spent(pv_arena *arena, void *block) {
    arena->left = 0;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-*): the linker's names
 */
typedef void *allocate_fn(pv_arena *arena, uint64_t count, size_t size);
typedef void *copy_fn(pv_arena *arena, const void *items, uint64_t count, size_t size);
allocate_fn __real_pv_arena_alloc_slowly, __wrap_pv_arena_alloc_slowly, __real_pv_arena_zeroed, __wrap_pv_arena_zeroed;
copy_fn __real_pv_arena_copy, __wrap_pv_arena_copy;

void *__wrap_pv_arena_alloc_slowly(pv_arena *arena, uint64_t count, size_t size) {
    return spent(arena, __real_pv_arena_alloc_slowly(exhausted(arena), count, size));
}

void *__wrap_pv_arena_zeroed(pv_arena *arena, uint64_t count, size_t size) {
    return spent(arena, __real_pv_arena_zeroed(exhausted(arena), count, size));
}

void *__wrap_pv_arena_copy(pv_arena *arena, const void *items, uint64_t count, size_t size) {
    return spent(arena, __real_pv_arena_copy(exhausted(arena), items, count, size));
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-*) */

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    trial *t = user;
    if (new_size && !t->finished && ++t->allocations == t->failing) return NULL;
    t->bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void count_report(void *user, const pv_finding *finding) {
    ((trial *)user)->reports += finding->rule == PV_R_OUT_OF_MEMORY;
}

static pv_status read_file(const trial *t, pvt_file file, pv_read_options options, pv_profile **profile) {
    options.size = sizeof options;
    pv_status status = pv_read(t->context, file.data, file.size, &options, profile);
    assert_int_equal(*profile == NULL, status != PV_OK);
    return status;
}

typedef pv_status (*task)(trial *t, pvt_file file, pv_write_options options);

/* AddressSanitizer is ten times slower, so there each sweep tries a different fifth of all but the smallest files. */
static size_t stride_for(pvt_file file) {
#ifdef PV_HAS_ASAN
    if (file.size > 256) return 5;
#endif
    return 1;
}

static void fail_each_allocation(task run, pvt_file file, pv_write_options options) {
    size_t stride = stride_for(file);
    for (size_t failing = 1 + (failures_tried % stride);; failing += stride, failures_tried++) {
        trial t = {.failing = failing};
        t.context = pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options),
                                                         .on_finding = count_report,
                                                         .resize = resize,
                                                         .share = lender,
                                                         .user = &t});
        if (t.context) pv_context_enable_yaml(t.context);
        pv_status status = t.context ? run(&t, file, options) : PV_NO_MEMORY;
        pv_context_free(t.context);
        bool reached = t.allocations >= failing;
        bool failed = reached && !t.recovered;
        if (status != (failed ? PV_NO_MEMORY : PV_OK) || t.bytes || (failing > 1 && failed != (t.reports > 0)))
            fail_msg("%s, allocation %zu of %zu: status %d, %zu reports, %zu bytes leaked", file.name, failing,
                     t.allocations, (int)status, t.reports, t.bytes);
        if (!reached) return;
    }
}

#endif
