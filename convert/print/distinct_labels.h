/* Short names for the rows of a report, such that two functions never read alike. */
#ifndef PROFVET_PRINT_DISTINCT_LABELS_H
#define PROFVET_PRINT_DISTINCT_LABELS_H

#include "print/readable_names.h"

typedef struct label {
    /* With a profile, the label is for its function `index`. `name` then stands in for a context too long to spell. */
    pv_string name;
    const pv_profile *profile;
    size_t index;
    uint64_t name_hash; /* labels with the same one may read alike */
    char *text;         /* the result: escaped, and for the caller to free */
} label;

typedef LIST(label) label_list;

/* Each label is a short_name if that is enough. Otherwise it shows where the whole names differ, or else gets its
 * name's hash. */
void make_distinct_labels(name_reader *reader, label_list *labels);

#endif
