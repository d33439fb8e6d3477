/* Comparing two profiles, and policies that judge a profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
