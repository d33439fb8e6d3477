/* The names that an exit or a signal must remove. This part of signals.h is the same on every system. */
#ifndef PROFVET_OS_UNFINISHED_H
#define PROFVET_OS_UNFINISHED_H

#include "os/signals.h"

/* begin_guarded, once signals are held off. */
int begin_unfinished(pv_output *file, const char *path);

/* Each system supplies this. It is safe in a signal's handler. */
void remove_file_at_once(const char *path);

#endif
