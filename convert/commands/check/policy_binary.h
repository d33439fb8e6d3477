/* --binary: reads ELF files, and describes them to the library. Findings go to the context's callback. */
#ifndef PROFVET_COMMANDS_CHECK_POLICY_BINARY_H
#define PROFVET_COMMANDS_CHECK_POLICY_BINARY_H

#include "commands/check/policy.h"
#include "input/elf/elf_file.h"

/* A program and its libraries. Zeroed, it is empty. */
typedef struct build {
    LIST(elf_file) files;
    LIST(pv_build_file) described; /* the same files, for the library */
} build;

/* Complains and returns false if one cannot be read. Close it either way. */
bool open_build(const word_list *paths, build *opened);
void close_build(build *opened);

/* For each input. */
void check_build_id(const build *opened, const pv_profile *profile, const char *source);
/* For their sum. Complains and returns false if a binary is damaged, or has nothing to compare with. */
bool check_functions(const build *opened, const subject *sum);

#endif
