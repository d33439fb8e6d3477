/* Finds the records of raw profiles that have only counters: in the files that are named, or else by build ID. */
#ifndef PROFVET_INPUT_CORRELATION_H
#define PROFVET_INPUT_CORRELATION_H

#include "args/options.h"

/* In the order of the choices of --correlate. */
typedef enum record_place { IN_DEBUG_INFO = 1, IN_BINARY } record_place;

/* Zeroed, it correlates nothing. */
typedef struct correlation {
    word_list debug_files, binary_files, directories;
    int place;                 /* a record_place, for the files in `directories` */
    const pv_context *context; /* has the limits on reading binaries */

    LIST(struct known_binary *) binaries; /* the named ones first */
    size_t named_count;
    bool needed; /* by some profile */
} correlation;

/* Their values are the correlation. */
extern const option correlation_options[];

/* Reads the named files, before any profile. Complains and returns false if one is of no use or the options clash. */
bool open_correlation(correlation *wanted);
void close_correlation(correlation *wanted);

static inline bool correlates(const correlation *wanted) { return wanted->named_count || wanted->directories.count; }

/* A pv_find_binary_fn, whose `user` is the correlation. Each file is read once. */
const char *find_binary(void *user, const pv_binary_query *query, const pv_binary **binary);

#endif
