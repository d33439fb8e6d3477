/* The context, with its limits, callbacks and buffers. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* Zero selects the default; docs/limits.md gives the defaults and what each limit protects against. */
typedef struct pv_limits {
    uint64_t input_size;
    uint64_t inflated_size;
    uint64_t inflate_ratio;
    uint64_t expansion;
    uint64_t depth;
    uint64_t memory;
    uint64_t reserved[10];
} pv_limits;

/* As realloc, with its alignment; a `new_size` of 0 frees. It may fail at any time, and then leaves the block alone. */
typedef void *(*pv_resize_fn)(void *user, void *block, size_t old_size, size_t new_size);

typedef void (*pv_task_fn)(void *work);
/* Lends the library threads. It must call task(work) on this thread, may also call it on any others at the same time,
 * and returns when all those calls have. A task calls nothing of the caller's, but see tasks_may_call_back. No result
 * depends on the threads. */
typedef void (*pv_share_fn)(void *user, pv_task_fn task, void *work);

typedef struct pv_context_options {
    size_t size;
    pv_finding_fn on_finding;
    pv_resize_fn resize;
    pv_share_fn share;
    void *user; /* for all three callbacks */
    pv_limits limits;
    uint64_t hash_seed; /* for hash tables; random by default, and no result depends on it */
    bool wants_notes;   /* also hand findings of severity PV_NOTE to on_finding */
    /* Allows a task, on the thread that called `share` and no other, to call your callbacks and sinks, `share` among
     * them. That thread can then read or write while the others hash and format. */
    bool tasks_may_call_back;
    uint8_t reserved[6]; /* must be zero */
} pv_context_options;

typedef struct pv_context pv_context;

/* [any, gives] NULL if out of memory or if the options are not understood. Free a context after all that was made from
 * it. The callbacks and `user` must last as long. */
PV_API pv_context *pv_context_new(const pv_context_options *options);
/* [alone, takes] Frees a context. Free all that was made from it first. */
PV_API void pv_context_free(pv_context *context);
/* [shared, lends] Returns the message of the error that made the context's last call fail, or else of that call's first
 * error, or "" if it had none. It needs no callback. The next `alone` call may replace it, but those that free do not.
 * It can hold any bytes from a profile: escape it. */
PV_API const char *pv_context_error(const pv_context *context);
/* [shared, lends] The limits in force, with defaults filled in. */
PV_API const pv_limits *pv_context_limits(const pv_context *context);
/* [shared, plain] The bytes that `inflate_ratio` lets an input of this size inflate to. */
PV_API uint64_t pv_inflation_allowance(const pv_context *context, uint64_t input_size);
/* [shared, plain] The bytes of memory, work or output that `expansion` grants to an input of this size. */
PV_API uint64_t pv_expansion_allowance(const pv_context *context, uint64_t input_size);

/* Bytes from the context's allocator, with a NUL after them. Start with a zeroed one, and use it again to spare
 * allocations. The limits on input size and expansion bound it; the memory limit does not count it. */
typedef struct pv_buffer {
    char *data;
    size_t size, capacity;
} pv_buffer;

/* [alone, takes] Frees the buffer's bytes, and leaves it zeroed. */
PV_API void pv_buffer_free(pv_context *context, pv_buffer *buffer);

/* [alone, gives] Replaces the buffer's content with a whole file, or with standard input if `path` is NULL. Free the
 * buffer even after a failure. With PV_IO_ERROR from any function named _file, pv_context_io_cause says why, and so
 * does errno: where there is ESTALE, that means that the file changed meanwhile. On Windows, every path is in UTF-8.
 * A named file is read under the lock that the runtime takes on a %m file, for which this waits ten seconds. As any
 * close does, this ends the calling process's own fcntl locks on that file. */
PV_API pv_status pv_load_file(pv_context *context, const char *path, pv_buffer *buffer);
