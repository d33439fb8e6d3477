/* Files that appear whole or not at all. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* A file's next content. The caller allocates it, and only reads its members. */
typedef struct pv_output {
    int descriptor;        /* to write to; the library closes it */
    bool is_named;         /* false while the content has no name, so that even a kill leaves nothing of it */
    char target[4096];     /* the path, with symbolic links followed */
    char unfinished[4096]; /* the content's name until it is committed, for a signal handler to remove */
    uint64_t reserved[4];
} pv_output;

/* Also follow a link that leads nowhere yet, and write a pipe or a device in place. Those have no `unfinished` name. */
#define PV_OUTPUT_ANY_FILE 1U

/* [any, gives] Starts the content beside `path`, with an older file's permissions, and leaves that file as it is.
 * Returns 0 or an errno: ENOTSUP if the path is no regular file. After 0, end with one of the next two functions. */
PV_API int pv_output_begin(pv_output *output, const char *path, uint32_t flags);
/* [any, takes] Puts the content in the target's place. Returns 0, or an errno and leaves the older file. To learn of a
 * failed write before that, write through a duplicate of the descriptor and close it. */
PV_API int pv_output_commit(pv_output *output);
/* [any, takes] Drops the content, and leaves the older file. */
PV_API void pv_output_abandon(pv_output *output);
