/* A profile as JSON. docs/json.md gives the schema. */
#ifndef PROFVET_PROFILE_JSON_H
#define PROFVET_PROFILE_JSON_H

#include "json.h"

/* One function to a line, so that memory stays that of the largest function. */
void print_profile_json(FILE *stream, const pv_profile *profile, pv_file_info source);

/* A file stores a long name once, and JSON spells it at each use. False if that alone takes more than `most` bytes. */
bool json_names_fit(const pv_profile *profile, uint64_t most);

/* The parts that differ by family. The first sets the members before "functions". */
void describe_instr_profile(json_t *head, const pv_profile *profile);
json_t *instr_function_json(const pv_profile *profile, size_t index);
uint64_t instr_name_bytes(const pv_profile *profile, size_t index);
void describe_sample_profile(json_t *head, const pv_profile *profile);
json_t *sample_function_json(const pv_profile *profile, size_t index);
uint64_t sample_name_bytes(const pv_profile *profile, size_t index);

typedef struct flag_name {
    uint64_t bit;
    const char *name;
} flag_name;

/* `names` ends with a zeroed row. */
json_t *flags_json(uint64_t flags, const flag_name *names);

/* An object with "name_hash", and with "name" if the profile knows it. */
json_t *named_by_hash(const pv_profile *profile, uint64_t name_hash);

#endif
