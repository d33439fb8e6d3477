#include "os/mapped_file.h"

#include "os/signals.h"
#include "util/exit_codes.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static void end_for_lost_page(int number) {
    static const char message[] = "profvet: an input shrank while it was read; is it being written again?\n";
    (void)number;
    remove_unfinished(); /* NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): it only unlinks */
    ssize_t unchecked = write(STDERR_FILENO, message, sizeof message - 1);
    (void)unchecked;
    _exit(EXIT_USAGE);
}

bool map_descriptor(int descriptor, uint64_t size, pv_string *bytes) {
    *bytes = (pv_string){0};
    if (size == 0) return true;
    if (size != (size_t)size) {
        errno = EFBIG;
        return false;
    }
    (void)signal(SIGBUS, end_for_lost_page);
    void *start = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) return false;
    *bytes = (pv_string){start, (size_t)size};
    return true;
}

void unmap_bytes(pv_string bytes) {
    if (bytes.size) munmap((void *)bytes.data, bytes.size);
}
