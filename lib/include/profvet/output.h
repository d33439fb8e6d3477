/* Why a file failed, and files that appear whole or not at all. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

typedef enum pv_io_cause {
    PV_IO_DONE = 0,
    PV_IO_SYSTEM = 1,      /* the system refused, and strerror(errno) says why */
    PV_IO_CHANGED = 2,     /* the file changed while it was read */
    PV_IO_LOCKED = 3,      /* a writer kept it locked for ten seconds */
    PV_IO_SPECIAL_FILE = 4 /* an output is a pipe or a device */
} pv_io_cause;

/* [shared, plain] Returns why a function named _file has just returned PV_IO_ERROR. */
PV_API pv_io_cause pv_context_io_cause(const pv_context *context);

/* A file's next content. The caller allocates it, and only reads its members. */
typedef struct pv_output {
    int descriptor;        /* of the library's own C runtime; the library closes it */
    bool is_named;         /* false while even a kill would leave nothing of the content */
    char target[4096];     /* the path, with symbolic links followed */
    char unfinished[4096]; /* the content's name until it is committed, for a signal handler to remove */
    uint64_t reserved[4];
} pv_output;

/* Also follow a link that leads nowhere yet, and write a pipe or a device in place. Those have no `unfinished` name. */
#define PV_OUTPUT_ANY_FILE 1U

/* [any, gives] Starts the content beside `path`, with an older file's permissions, and leaves that file as it is.
 * After PV_IO_DONE, end with pv_output_commit or pv_output_abandon. */
PV_API pv_io_cause pv_output_begin(pv_output *output, const char *path, uint32_t flags);
/* [any, plain] Appends to the content. */
PV_API pv_io_cause pv_output_write(pv_output *output, const void *bytes, size_t size);
/* [any, takes] Puts the content in the target's place, or fails and leaves the older file. To learn of a failed write
 * before that, write through a duplicate of the descriptor and close it. */
PV_API pv_io_cause pv_output_commit(pv_output *output);
/* [any, takes] Drops the content, and leaves the older file. */
PV_API void pv_output_abandon(pv_output *output);
