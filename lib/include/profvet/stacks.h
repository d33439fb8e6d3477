/* The counts of a profile by call stack, as flame graphs show them. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
