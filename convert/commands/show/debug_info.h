/* show --debug-info: the records that a program built with -profile-correlate=debug-info keeps in its DWARF. */
#ifndef PROFVET_COMMANDS_SHOW_DEBUG_INFO_H
#define PROFVET_COMMANDS_SHOW_DEBUG_INFO_H

#include "print/show/show.h"

/* Complains and returns false if the file has no records to show. */
bool show_debug_records(const pv_context *context, printer *out, const char *path, const show_options *options);

#endif
