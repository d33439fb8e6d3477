/* Function names for people. */
#ifndef PROFVET_PRINT_READABLE_NAMES_H
#define PROFVET_PRINT_READABLE_NAMES_H

#include "demangle/demangle.h"

typedef LIST(char) byte_list;

/* Demangles a command's names within one budget of steps, which grows with the size of the input. */
typedef struct name_reader {
    demangler symbols;
    byte_list whole, bare;
} name_reader;

name_reader name_reader_for(uint64_t input_size);
void free_name_reader(name_reader *reader);
/* For other work that grows with names. Takes nothing and returns false if fewer steps are left. */
bool spend_on_names(name_reader *reader, uint64_t steps);

typedef struct readable_name {
    pv_string whole;
    pv_string bare;  /* without return types and parameters */
    bool too_costly; /* so some of it is still mangled */
} readable_name;

/* The name with each C++ or Rust symbol in it demangled: the one after a static function's "file;", and every frame of
 * a context. It is not escaped, but for NUL bytes. It lasts as long as `name`, or until the reader's next use. */
readable_name read_name(name_reader *reader, pv_string name);
/* The same, escaped, for the caller to free. A long one loses its parameters, and then its end. */
char *short_name(name_reader *reader, pv_string name);

/* What follows the "file;" or "file:" that marks a static function. The whole name if it has no such part. */
pv_string without_file(pv_string name);

#endif
