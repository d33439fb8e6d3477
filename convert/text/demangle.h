/* Function names for people. */
#ifndef PROFVET_TEXT_DEMANGLE_H
#define PROFVET_TEXT_DEMANGLE_H

#include "base/basics.h"

/* The name with each C++ or Rust symbol in it demangled: the one after a static function's "file;", and every frame of
 * a context. It is not escaped, but for NUL bytes. For the caller to free. */
char *demangled(pv_string name);
/* The same, escaped. A long one loses its parameters, and then its end. */
char *short_name(pv_string name);

/* What follows the "file;" or "file:" that marks a static function. The whole name if it has no such part. */
pv_string without_file(pv_string name);

#endif
