/* A profile as JSON. docs/json.md gives the schema. */
#ifndef PROFVET_PRINT_PROFILE_JSON_H
#define PROFVET_PRINT_PROFILE_JSON_H

#include "print/json_stream.h"

/* One function to a line. A file stores a long name once, and JSON spells it at each use, so this stops and returns
 * false after `most` bytes. */
bool print_profile_json(FILE *stream, const pv_profile *profile, pv_file_info source, uint64_t most);

/* The parts that differ by family: the members before "functions", and those of one function. */
void describe_instr_profile(json_stream *out, const pv_profile *profile);
void describe_instr_function(json_stream *out, const pv_profile *profile, size_t index);
void describe_sample_profile(json_stream *out, const pv_profile *profile);
void describe_sample_function(json_stream *out, const pv_profile *profile, size_t index);
/* The member "memory", if the profile holds a memory profile. */
void describe_memory_profile(json_stream *out, const pv_profile *profile);

typedef struct flag_name {
    uint64_t bit;
    const char *name;
} flag_name;

/* `names` ends with a zeroed row. */
void stream_flags(json_stream *out, uint64_t flags, const flag_name *names);

void stream_counts(json_stream *out, const char *key, const uint64_t *counts, size_t count);

/* The member "name_hash", after "name" if the profile knows it. */
void stream_name_and_hash(json_stream *out, const pv_profile *profile, uint64_t name_hash);

#endif
