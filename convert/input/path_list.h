/* The inputs of a command: paths, directories, weighted paths and lists, in llvm-profdata's order. */
#ifndef PROFVET_INPUT_PATH_LIST_H
#define PROFVET_INPUT_PATH_LIST_H

#include "args/options.h"
#include "input/name_filter.h"

typedef struct input {
    char *path;
    char *stored_at; /* where the file has been moved, which is opened in place of `path`; or NULL */
    uint64_t weight;
    bool found_in_directory;
    size_t root_size;             /* of the part of `path` that names that directory */
    const name_filter *filter;    /* for its members, if it is an archive; or NULL */
    uint64_t device, inode, size; /* all 0 unless it is a regular file */
} input;

typedef LIST(input) path_list;

typedef struct path_options {
    word_list paths, weighted, lists;
    name_filter filter;
    const char *report_path; /* an output that may replace none of them; or NULL */
    bool may_find_none;      /* in the directories and lists */
    bool may_vanish;         /* another process may take files away during the search */
} path_options;

/* -f, --include and --exclude. */
extern const option list_option[];
/* The last two of those. */
static inline const option *name_filter_options(void) { return list_option + 1; }
extern const option weighted_input_option[];

/* Complains and returns false for a bad list, or for no inputs at all. A missing file shows only when it is read, and
 * so do an archive's members. `options` must outlive the inputs. */
bool gather_paths(const path_options *options, path_list *inputs);
/* Complains and returns false if there are none, for a command that has set `may_find_none`. */
bool found_some(const path_list *inputs);
/* The same once they have been read, since an archive may have no members. */
bool took_some(size_t count);
/* gather_paths for a command that takes exactly one. */
bool gather_one_path(const path_options *options, const char *command, path_list *inputs);
/* With no weight and no members, so that it is no sum. */
bool is_one_file(const path_list *inputs);
void free_paths(path_list *inputs);

/* Appends the entries of a list's text, which it changes, without looking into directories. */
bool parse_path_list(const char *list_path, char *text, path_list *entries);

/* For each input, the index of the first one that is the same file. For the caller to free. */
size_t *find_repeated_paths(const path_list *inputs);
bool is_same_file(const input *file, const char *path);

#endif
