/* --binary: whether a profile belongs to a build. */
#ifndef PROFVET_COMMANDS_CHECK_POLICY_BINARY_H
#define PROFVET_COMMANDS_CHECK_POLICY_BINARY_H

#include "commands/check/policy.h"
#include "input/elf/elf_file.h"

/* A program and its libraries. Zeroed, it is empty. */
typedef LIST(elf_file) build;

/* Complains and returns false if one cannot be read. Close it either way. */
bool open_build(const word_list *paths, build *files);
void close_build(build *files);

/* For each input. */
void check_build_id(const build *files, const pv_profile *profile, const char *source, finding_list *findings);
/* For their sum. Complains and returns false if a binary is damaged, or has nothing to compare with. */
bool check_functions(const build *files, const subject *sum);

#endif
