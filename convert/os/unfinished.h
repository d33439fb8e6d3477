/* Files that are still being written, and which no exit or signal leaves behind. */
#ifndef PROFVET_OS_UNFINISHED_H
#define PROFVET_OS_UNFINISHED_H

#include "util/text.h"

typedef struct unfinished_file {
    int descriptor; /* keeps a file without a name alive; negative for one that began with a name */
    char *name;     /* or NULL */
} unfinished_file;

/* Call once, first. Also makes a write past the limit on file sizes an error, not a signal. */
void guard_outputs(void);
/* Makes a write to a closed pipe an error too, for a command that has more to write elsewhere. */
void outlive_closed_pipes(void);
void ignore_ending_signals(void);

/* Starts a file in the folder of `target`. Returns a descriptor for the caller to close, or -1 with errno set. */
int begin_unfinished(unfinished_file *file, const char *target);
/* Puts it in the place of `target`. False with errno set if it cannot. */
bool put_in_place(unfinished_file *file, const char *target);
/* Ends each file that was begun, and removes it unless it was put in place. */
void end_unfinished(unfinished_file *file);

#endif
