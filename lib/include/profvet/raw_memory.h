/* Raw memory profiles and memory profiles in YAML: what reading them needs of the caller. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
