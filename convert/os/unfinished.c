#include "os/unfinished.h"

#include <errno.h>

enum { MOST_AT_ONCE = 2 /* a profile and its report */ };

static const char *volatile names_to_remove[MOST_AT_ONCE];

static void replace_name_to_remove(const char *was, const char *now) {
    size_t i = 0;
    while (i < MOST_AT_ONCE && names_to_remove[i] != was) i++;
    if (i < MOST_AT_ONCE) names_to_remove[i] = now;
}

void remove_unfinished(void) {
    for (size_t i = 0; i < MOST_AT_ONCE; i++) {
        const char *name = names_to_remove[i];
        if (name) remove_file_at_once(name);
    }
}

int begin_unfinished(pv_output *file, const char *path) {
    if (pv_output_begin(file, path, PV_OUTPUT_ANY_FILE) != PV_IO_DONE) return errno;
    replace_name_to_remove(NULL, file->unfinished);
    return 0;
}

void end_guard(const pv_output *file) { replace_name_to_remove(file->unfinished, NULL); }
