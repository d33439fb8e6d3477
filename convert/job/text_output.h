/* An output for lines that hold names as they are, which must not act on a terminal. */
#ifndef PROFVET_JOB_TEXT_OUTPUT_H
#define PROFVET_JOB_TEXT_OUTPUT_H

#include "os/output.h"
#include "util/memory.h"

typedef struct text_output {
    output file;
    LIST(char) line; /* on a terminal, the one that has not ended yet; the owner frees it */
} text_output;

/* A pv_sink_fn. A terminal gets whole lines, escaped, since a piece can end within a character. */
const char *write_text(void *user, const void *bytes, size_t size);

#endif
