/* The two profiles of a comparison, as indexes. */
#ifndef PROFVET_COMMANDS_COMPARE_SIDES_H
#define PROFVET_COMMANDS_COMPARE_SIDES_H

enum { BASE, NEW, SIDES };

#endif
