/* An empty working folder for a group of tests. */
#ifndef PVT_API_SCRATCH_H
#define PVT_API_SCRATCH_H

#include "support/harness.h"

#include "os/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int enter_scratch(void **state) {
    static char folder[32];
    *state = folder;
    int error = EEXIST;
    for (unsigned number = 0; error == EEXIST; number++) {
        (void)snprintf(folder, sizeof folder, "scratch-%u", number);
        error = make_folder(folder);
    }
    return error ? -1 : chdir(folder);
}

/* Fails if a hidden file is left, as an unfinished output would be. */
static inline int leave_scratch(void **state) {
    word_list names = {0};
    (void)list_folder(".", &names);
    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i] != '.') unlink(names.items[i]);
    free_words(&names);
    return chdir("..") == 0 ? rmdir(*state) : -1;
}

static inline void expect_nothing_unfinished(void) {
    word_list names = {0};
    assert_int_equal(list_folder(".", &names), 0);
    for (size_t i = 0; i < names.count; i++) assert_null(strstr(names.items[i], PV_UNFINISHED_SUFFIX));
    free_words(&names);
}

static inline const char *save(const char *path, pvt_file content) {
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(content.data, 1, content.size, stream) != content.size || fclose(stream) != 0) abort();
    return path;
}

#endif
