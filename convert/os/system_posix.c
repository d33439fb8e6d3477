#include "os/system.h"

#include <time.h>
#include <unistd.h>

void prepare_standard_streams(void) {
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* a finding is printed in pieces, and parallel jobs share a log */
}

void *allocate_aligned(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

bool takes_escape_codes(FILE *stream) { return is_terminal(stream); }
