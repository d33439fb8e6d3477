#include "util/suggest.h"

enum { LONGEST_COMPARED = 63 };

static size_t least_of(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *a, const char *b) {
    size_t size = least_of(strlen(b), LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= size; j++) row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t best = least_of(least_of(row[j], row[j - 1]) + 1, diagonal + (*a != b[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[size];
}

void consider_candidate(suggestion *found, const char *typed, const char *candidate) {
    size_t distance = edit_distance(typed, candidate);
    bool near = distance <= 1 + (strlen(typed) / 4) && distance < strlen(typed);
    if (near && (!found->best || distance < found->distance)) *found = (suggestion){candidate, distance};
}
