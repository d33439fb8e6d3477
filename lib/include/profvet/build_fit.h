/* How much of a profile still applies to a build, and which binaries have no profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
