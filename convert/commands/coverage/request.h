/* What export and report were asked for, in llvm-cov's syntax. */
#ifndef PROFVET_COMMANDS_COVERAGE_REQUEST_H
#define PROFVET_COMMANDS_COVERAGE_REQUEST_H

#include "input/path_list.h"
#include "job/job.h"

typedef enum coverage_command { EXPORT_COMMAND, REPORT_COMMAND } coverage_command;

/* In the order of the choices of export's --format. */
enum { AS_LLVM_JSON = 1, AS_LCOV, AS_COBERTURA };

typedef struct coverage_inputs {
    path_options profiles;
    bool no_profile;
    word_list objects, architectures;
    word_list debug_directories;
    bool needs_every_build, asks_debuginfod;
    const char *compilation_dir;
    word_list path_changes;
    const char *max_bad;
} coverage_inputs;

typedef struct file_choice {
    word_list sources, ignored, equivalences;
} file_choice;

typedef struct coverage_request {
    coverage_command command;
    coverage_inputs inputs;
    file_choice files;
    const char *output_path, *source_root;
    word_list thresholds;

    int format;
    bool summary_only, skips_functions, skips_branches, skips_expansions, unifies;
    bool shows_functions, shows_regions, shows_branches, shows_instantiations, shows_conditions, in_colour;
    word_list demangler;
    const char *function_filters[7]; /* llvm-cov takes them, and only its show obeys them */
} coverage_request;

/* Start with a zeroed request that has its command. Free it whatever the result. */
parse_result parse_coverage_request(coverage_request *request, job *run, char *const *words, size_t count);
void free_coverage_request(coverage_request *request, job *run);

/* All but the files to write. */
pv_coverage_write_options write_options_for(const coverage_request *request);
void warn_of_idle_coverage_options(job *run, const coverage_request *request);

#endif
