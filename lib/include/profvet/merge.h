/* Adding inputs to a merge, in one call or in two steps on several threads. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
