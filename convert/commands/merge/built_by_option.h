/* merge --built-by: only what carries the build ID of certain binaries is added. The runtimes for macOS and wasm write
 * none, nor does that for Windows without /build-id, so there the functions decide. */
#ifndef PROFVET_COMMANDS_MERGE_BUILT_BY_OPTION_H
#define PROFVET_COMMANDS_MERGE_BUILT_BY_OPTION_H

#include "input/binary_file.h"
#include "input/binary_list.h"
#include "job/job.h"

typedef struct build_choice {
    word_list paths;
    binary_list binaries;
    key_list functions;                         /* of all the binaries, sorted; empty if all are ELF files */
    size_t seen, added, left_out, used_in_part; /* inputs */
    bool has_turned_down;                       /* the input at hand */
} build_choice;

/* Its values are the choice. */
extern const option built_by_option[];

/* Complains and returns false if no profile could be chosen. Free the builds either way. */
bool load_builds(const job *run, build_choice *choice);
void free_builds(build_choice *choice);
static inline bool chooses_by_functions(const build_choice *choice) { return choice->functions.count > 0; }
/* Any thread may call it. */
bool is_chosen_build(const build_choice *choice, pv_string build_id);
/* Whether to add a profile that was read. If not, it adds a finding. */
bool admits_build(job *run, build_choice *choice, const char *name, const pv_profile *profile,
                  const pv_file_info *info);
/* Call for each input, after admits_build if that is asked. Adds a finding if modules were passed over. */
void note_build(job *run, build_choice *choice, const char *name, const pv_file_info *info, bool added);
/* Prints how many inputs were left out. Complains and returns false if none was left, and one `is_needed`. */
bool sum_up_builds(job *run, const build_choice *choice, bool is_needed);
void restart_counting(build_choice *choice);

#endif
