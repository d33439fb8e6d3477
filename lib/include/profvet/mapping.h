/* Validating the coverage mapping of a binary. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
