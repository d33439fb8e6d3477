/* What the command exits with. */
#ifndef PROFVET_UTIL_EXIT_CODES_H
#define PROFVET_UTIL_EXIT_CODES_H

enum { EXIT_DONE = 0, EXIT_FINDING = 1, EXIT_USAGE = 2 };

#endif
