/* An output that appears whole or not at all. Bytes go to a file beside it, which takes its place on commit. Standard
 * output, a device and a FIFO are written in place. Nothing is touched before the first write. */
#ifndef PROFVET_OS_OUTPUT_H
#define PROFVET_OS_OUTPUT_H

#include "os/signals.h"

#include <stdio.h>

/* A listing is all that cannot be read back as a profile. */
typedef enum output_kind { LISTING, TEXT_PROFILE, BINARY_PROFILE } output_kind;

typedef struct output {
    const char *path;
    output_kind kind;
    FILE *stream;
    pv_output *file;    /* NULL for standard output */
    const char *target; /* the path with symbolic links followed; NULL when written in place */
    bool replaces_input, sealed;
    int error;           /* the errno of the first failure */
    const char *refusal; /* or else why it must not be written */
} output;

static inline output output_at(const char *path) { return (output){.path = path}; }

/* No output will replace or extend this regular file, except that a profile may replace an input profile. */
void protect_input(uint64_t device, uint64_t inode, bool is_profile);
/* The same by its name, or "-" for standard input. */
void protect_input_at(const char *path, bool is_profile);
/* For a process that runs another command, whose files may have the same inodes. */
void forget_protected_inputs(void);

/* For printing. NULL if it cannot be opened, which output_commit then reports. */
FILE *output_stream(output *out);
/* A pv_sink_fn. */
const char *output_write(void *out, const void *bytes, size_t size);

/* Ends the writing, so that only the renaming is left to fail. Returns the reason of a failure, or NULL. */
const char *output_seal(output *out);

/* Each output ends with one of these. A commit that fails returns the reason, and leaves the older file as it was. From
 * the commit of a profile on, signals are ignored: a command that has changed one must not seem to have failed. */
const char *output_commit(output *out);
void output_abandon(output *out);

#endif
