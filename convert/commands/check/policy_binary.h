/* --binary: describes the named binaries to the library. Findings go to the context's callback. */
#ifndef PROFVET_COMMANDS_CHECK_POLICY_BINARY_H
#define PROFVET_COMMANDS_CHECK_POLICY_BINARY_H

#include "commands/check/policy.h"
#include "input/binary_list.h"

/* Programs and their libraries. Zeroed, it is empty. */
typedef struct build {
    const pv_context *context;
    const policy *wanted;
    binary_list binaries;
    pv_build_file *described; /* the same binaries, for the library */
    bool *profiled;           /* for each, whether some input has a profile of it */
    bool has_inputs;          /* that could be read */
    bool has_segment_ids;     /* some input is a raw memory profile with build IDs */
    bool ids_may_mislead;     /* some input has none, or the binaries need not be the profiled ones */
} build;

/* Complains and returns false if a binary cannot be read. Close it either way. */
bool load_build(const pv_context *context, const policy *wanted, build *opened);
void close_build(build *opened);

/* For each input that was read. */
void check_build_id(build *opened, const pv_profile *profile, const char *source);
/* For each that was refused: adds its build ID, and the binary that has it, to its first error. */
void name_damaged_build(const build *opened, pv_string build_id, finding_list *findings);
/* For the sum of the inputs. Complains and returns false if a binary is damaged, or has nothing to compare with. */
bool check_functions(build *opened, const subject *sum);
/* After all the others. Adds a warning for each binary that no input has a profile of. */
void check_all_profiled(const build *opened, finding_list *findings);

#endif
