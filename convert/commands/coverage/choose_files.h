/* Which source files a report is about. */
#ifndef PROFVET_COMMANDS_COVERAGE_CHOOSE_FILES_H
#define PROFVET_COMMANDS_COVERAGE_CHOOSE_FILES_H

#include "commands/coverage/request.h"
#include "os/posix_text.h"

/* Zeroed, it is empty. */
typedef struct file_chooser {
    const word_list *sources;
    LIST(expression *) ignored;
    word_list recorded_folders, local_folders; /* the two sides of each equivalence */
} file_chooser;

typedef LIST(size_t) file_indexes;

/* Complains and returns false if a pattern or an equivalence is malformed. Free the chooser either way. */
bool prepare_chooser(const file_choice *choice, file_chooser *chooser);
void free_chooser(file_chooser *chooser);

/* Indexes for pv_coverage_file_at, in the order of the report. Free their items. */
file_indexes choose_files(job *run, const file_chooser *chooser, const pv_coverage *coverage);

#endif
