/* An empty working folder for a group of tests. */
#ifndef PVT_API_SCRATCH_H
#define PVT_API_SCRATCH_H

#include "support/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int enter_scratch(void **state) {
    static char folder[] = "scratch-XXXXXX";
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

/* Fails if a hidden file is left, as an unfinished output would be. */
static inline int leave_scratch(void **state) {
    glob_t found = {0};
    if (glob("*", 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++) unlink(found.gl_pathv[i]);
    globfree(&found);
    return chdir("..") == 0 ? rmdir(*state) : -1;
}

static inline void expect_nothing_unfinished(void) {
    glob_t found = {0};
    int outcome = glob(".*" PV_UNFINISHED_SUFFIX, 0, NULL, &found);
    globfree(&found);
    assert_int_equal(outcome, GLOB_NOMATCH);
}

static inline const char *save(const char *path, pvt_file content) {
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(content.data, 1, content.size, stream) != content.size || fclose(stream) != 0) abort();
    return path;
}

#endif
