/* --include and --exclude, which choose among the files of a directory or an archive. docs/inputs.md has the rules. */
#ifndef PROFVET_INPUT_NAME_FILTER_H
#define PROFVET_INPUT_NAME_FILTER_H

#include "util/text.h"

typedef struct name_filter {
    word_list include, exclude;
} name_filter;

/* A file's path, of which the first `root_size` bytes name the directory that was searched. */
typedef struct found_name {
    const char *path;
    size_t root_size;
} found_name;

/* Also true of an output that is still being written. */
bool is_excluded(const name_filter *filter, found_name name);
/* A pattern that chose the `archive` of a member says nothing of its members. It has no path if there is none. */
bool is_included(const name_filter *filter, found_name name, found_name archive);

/* What to add to the message that a path does not exist. It may be empty. */
const char *hint_on_missing_path(const char *path);

#endif
