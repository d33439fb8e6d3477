/* A profile as JSON. docs/json.md gives the schema. */
#ifndef PROFVET_PROFILE_JSON_H
#define PROFVET_PROFILE_JSON_H

#include "json.h"

/* One function to a line, so that memory stays that of the largest function. */
void print_profile_json(FILE *stream, const pv_profile *profile, pv_file_info source);

/* The parts that differ by family. The first sets the members before "functions". */
void describe_instr_profile(json_t *head, const pv_profile *profile);
json_t *instr_function_json(const pv_profile *profile, size_t index);

/* An object with "name_hash", and with "name" if the profile knows it. */
json_t *named_by_hash(const pv_profile *profile, uint64_t name_hash);

#endif
