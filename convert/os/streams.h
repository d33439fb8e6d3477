/* What the command needs of streams beyond ISO C. */
#ifndef PROFVET_OS_STREAMS_H
#define PROFVET_OS_STREAMS_H

#include "util/text.h"

#include <stdio.h>

/* Collects what is printed to a stream. It must not move between the two calls. */
typedef struct text_builder {
    FILE *stream;
    char *text;
    size_t size;
} text_builder;

FILE *begin_text(text_builder *builder);
/* For the caller to free. It has `size` bytes and a NUL. */
char *end_text(text_builder *builder);

/* For writing bytes, through a descriptor of its own. NULL if it fails, and errno says why. */
FILE *stream_to_copy_of(int descriptor);
/* Why a stream has just failed. */
int stream_errno(void);

/* Call after each line on standard error, since not every system flushes by the line. */
void end_message(void);

/* A faster fwrite, for a stream that no other thread uses. */
void write_unshared(FILE *stream, pv_string bytes);

#endif
