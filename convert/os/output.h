/* An output that appears whole or not at all. Bytes go to a file beside it, which takes its place on commit. Standard
 * output, a device and a FIFO are written in place. Nothing is touched before the first write. */
#ifndef PROFVET_OS_OUTPUT_H
#define PROFVET_OS_OUTPUT_H

#include "base/basics.h"

#include <stdio.h>

typedef struct output {
    const char *path;
    FILE *stream;
    char *target; /* the path with symbolic links followed; NULL when written in place */
    char *unfinished;
    int error; /* the errno of the first failure */
} output;

static inline output output_at(const char *path) { return (output){.path = path}; }

/* Call once, first. Keeps a signal from leaving an unfinished file, and makes a failed write an error, not a signal. */
void guard_outputs(void);

/* For printing. NULL if it cannot be opened, which output_commit then reports. */
FILE *output_stream(output *out);
/* A pv_sink_fn. */
const char *output_write(void *out, const void *bytes, size_t size);

/* Each output ends with one of these. A commit that fails returns the reason, and leaves the older file as it was. */
const char *output_commit(output *out);
void output_abandon(output *out);

#endif
