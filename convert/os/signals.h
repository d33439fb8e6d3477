/* Signals, and the unfinished outputs that no exit or signal leaves behind. */
#ifndef PROFVET_OS_SIGNALS_H
#define PROFVET_OS_SIGNALS_H

#include "util/text.h"

/* Call once, first. Also makes a write past the limit on file sizes an error, not a signal. */
void guard_outputs(void);
/* Makes a write to a closed pipe an error too, for a command that has more to write elsewhere. */
void outlive_closed_pipes(void);
void ignore_ending_signals(void);

/* pv_output_begin for any kind of file; returns 0 or an errno. Until end_guard, an exit or a signal removes what is
 * unfinished. */
int begin_guarded(pv_output *file, const char *path, bool is_special);
void end_guard(const pv_output *file);
/* For a signal's handler that ends the process. */
void remove_unfinished(void);

#endif
