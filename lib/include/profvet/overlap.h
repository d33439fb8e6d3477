/* The similarity figures of llvm-profdata's overlap. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

#include "counts.h"
