/* Function names for people. */
#ifndef PROFVET_PRINT_READABLE_NAMES_H
#define PROFVET_PRINT_READABLE_NAMES_H

#include "util/text.h"

/* A demangler with a context of its own, so that printing a report cannot run into the limits set for the inputs. Its
 * functions exit if there is no memory. */
typedef struct name_reader {
    pv_context *context;
    pv_demangler *demangler;
} name_reader;

typedef pv_readable_name readable_name;

name_reader name_reader_for(uint64_t input_size);
void free_name_reader(name_reader *reader);

/* As pv_demangle. The result is not escaped. */
readable_name read_name(name_reader *reader, pv_string name);
/* The same, escaped, for the caller to free. A long one loses its parameters, and then its end. */
char *short_name(name_reader *reader, pv_string name);

static inline bool spend_on_names(name_reader *reader, uint64_t steps) {
    return pv_demangler_spend(reader->demangler, steps);
}
static inline pv_string without_file(pv_string name) { return pv_name_without_file(name); }

#endif
