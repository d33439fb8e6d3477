/* The two profiles of a comparison, as indexes. */
#ifndef PROFVET_COMPARE_SIDES_H
#define PROFVET_COMPARE_SIDES_H

enum { BASE, NEW, SIDES };

#endif
