/* Functions that changed their names between two profiles. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
