/* The sections, the build ID and the functions of programs, libraries and object files. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
