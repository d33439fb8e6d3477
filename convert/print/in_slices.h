/* Prints a long listing on all threads. Each formats a slice of the items while another writes its own. */
#ifndef PROFVET_PRINT_IN_SLICES_H
#define PROFVET_PRINT_IN_SLICES_H

#include "os/threads.h"
#include "print/bounded_output.h"

/* Prints the items from `from` up to `to`. It may change what the slices share only after await_turn(out). */
typedef void (*print_slice_fn)(void *user, printer *out, size_t from, size_t to);

/* Prints what one call of `print` for all the items would. */
void print_in_slices(printer *out, thread_pool *pool, size_t count, print_slice_fn print, void *user);

#endif
