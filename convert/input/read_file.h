/* Reading whole files. */
#ifndef PROFVET_INPUT_READ_FILE_H
#define PROFVET_INPUT_READ_FILE_H

#include "os/threads.h"
#include "util/text.h"

/* Reused from file to file. A NUL follows the data. Zeroed, it is empty; free its `data`. */
typedef pv_buffer file_buffer;

typedef enum read_result {
    READ_DONE,
    READ_TOO_LARGE,
    READ_NO_MEMORY,
    READ_CHANGED,
    READ_LOCKED,
    READ_FAILED /* errno says why */
} read_result;

/* "-" is standard input. */
read_result read_file(const char *path, uint64_t limit, file_buffer *buffer);
/* The same, with the help of a pool's idle threads. */
read_result read_file_on(thread_pool *pool, const char *path, uint64_t limit, file_buffer *buffer);

/* Reads a list, a response file or a configuration, which `what` names. Complains and returns false if it cannot. */
bool read_text_file(const char *path, const char *what, file_buffer *buffer);
/* The part of that which looks at the content: drops a byte order mark, and refuses NUL bytes and CR-only lines. */
bool accept_text(const char *path, const char *what, file_buffer *buffer);

/* Takes the next line off a text, in place and without white space around it. NULL at the end. */
char *next_trimmed_line(char **rest);

#endif
