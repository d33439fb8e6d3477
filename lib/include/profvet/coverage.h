/* Source coverage from a profile and the binaries that wrote it. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
