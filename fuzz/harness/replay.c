/* Runs a target on files and on the files in folders, with no fuzzing engine. */
#include "harness/session.h"

#include "input/path_list.h"
#include "input/read_file.h"
#include "util/exit_codes.h"

#include <stdio.h>

int main(int argc, char **argv) {
    path_options options = {.paths = {.items = argv + 1, .count = (size_t)argc - 1}};
    path_list inputs = {0};
    file_buffer file = {0};
    bool ok = gather_paths(&options, &inputs);
    for (size_t i = 0; ok && i < inputs.count; i++) {
        /* Named first, so that the last name printed is that of an input that crashes. */
        fprintf(stderr, "%s\n", inputs.items[i].path);
        ok = read_file(inputs.items[i].path, UINT32_MAX, &file) == READ_DONE;
        if (ok) LLVMFuzzerTestOneInput((const uint8_t *)file.data, file.size);
        else fputs("cannot be read\n", stderr);
    }
    if (ok) printf("replayed %zu input%s\n", inputs.count, plural(inputs.count));
    free(file.data);
    free_paths(&inputs);
    return ok ? EXIT_DONE : EXIT_USAGE;
}
