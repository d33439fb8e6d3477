/* The context: allocator, limits, and the outcome of the call in progress. */
#ifndef PV_CORE_CONTEXT_H
#define PV_CORE_CONTEXT_H

#include "core/base.h"
#include "os/memory.h"

/* Code may recurse to the depth limit, so no setting raises it past this. */
enum { PV_DEPTH_CEILING = 4096 };

/* A finding's message is cut to fit this, with its NUL. */
enum { PV_MESSAGE_SIZE = 2048 };

struct pv_cur;
struct pv_memprof;

struct pv_context {
    pv_finding_fn on_finding;
    pv_resize_fn resize;
    void *resize_user; /* `user`, or for the default allocator the first context's `spares` */
    pv_os_spares spares;
    pv_share_fn share; /* or NULL */
    void *user;
    bool wants_notes, tasks_may_call_back;
    pv_limits limits;
    uint64_t hash_seed;
    uint64_t memory_used;
    bool wide_vectors;          /* see bulk.h */
    struct pv_finding_log *log; /* takes the findings in place of on_finding; or NULL */
    /* Set by pv_context_enable_yaml alone, so that a program which never calls that links no libyaml. */
    bool (*read_yaml)(struct pv_cur *file, struct pv_memprof *memprof);

    /* Of the public call in progress. */
    pv_status status;
    const char *source;
    uint64_t memory_ceiling; /* what the expansion limit allows while one input is read */
    bool salvaging;          /* these three are described in salvage.h */
    pv_rule last_fault;
    pv_place last_fault_place;
    uint64_t finding_counts[PV_RULE_END];
    pv_io_cause io_cause;
    bool hushed;                         /* see pv_hush */
    char error_message[PV_MESSAGE_SIZE]; /* for pv_context_error */
};

/* A context for one thread's share of the work, with its parent's allocator and limits. It reads only those members of
 * `parent` that no call changes. */
void pv_context_fork(pv_context *child, const pv_context *parent);

/* Reports it if the limit does not allow this many bytes in all. */
PV_MUST_USE bool pv_may_use_memory(pv_context *ctx, uint64_t used);
/* The only way to memory. Reports a failure and returns NULL, leaving `block` as it was. */
PV_MUST_USE void *pv_resize(pv_context *ctx, void *block, size_t old_size, uint64_t new_size);
void pv_release(pv_context *ctx, void *block, size_t size);

/* Copies a caller's sized options over `known`, which must be zeroed. False if they set a member unknown here. */
PV_MUST_USE bool pv_copy_options(void *known, size_t known_size, const void *given);

#endif
