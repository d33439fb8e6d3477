/* Function names for people. */
#ifndef PROFVET_PRINT_READABLE_NAMES_H
#define PROFVET_PRINT_READABLE_NAMES_H

#include "util/text.h"

/* A demangler with a context of its own, so that printing a report cannot run into the limits set for the inputs. Its
 * functions exit if there is no memory. */
typedef struct name_reader {
    pv_context *context;
    pv_demangler *demangler;
    bool too_costly; /* some name was left mangled, or was not spelled, for lack of budget */
} name_reader;

typedef pv_readable_name readable_name;

name_reader name_reader_for(uint64_t input_size);
void free_name_reader(name_reader *reader);

/* As pv_demangle. The result is not escaped. */
readable_name read_name(name_reader *reader, pv_string name);
/* As pv_demangle_short, but escaped, and for the caller to free. */
char *short_name(name_reader *reader, pv_string name);
/* As pv_demangler_spend. */
bool spend_on_names(name_reader *reader, uint64_t steps);

static inline pv_string without_file(pv_string name) { return pv_name_without_file(name); }

#endif
