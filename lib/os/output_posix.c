/* Files that appear whole or not at all: the content is written beside its target, and then renamed. */
#include "os/file.h"
#include "os/nameless.h"
#include "os/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath, this follows a link whose target does not exist yet. */
static int find_target(pv_output *out, const char *path) {
    char link[sizeof out->target];
    size_t kept = 0;
    for (int i = 0; i <= MOST_LINKS; i++) {
        if (kept + strlen(path) >= sizeof out->target) return ENAMETOOLONG;
        memcpy(out->target + kept, path, strlen(path) + 1);
        ssize_t size = readlink(out->target, link, sizeof link - 1);
        if (size < 0) return errno == EINVAL || errno == ENOENT ? 0 : errno;
        link[size] = '\0';
        path = link;
        kept = link[0] == '/' ? 0 : (size_t)folder_length(out->target);
    }
    return ELOOP;
}

/* mkstemp would need the umask, which cannot be read without changing it for every thread. */
static int create_beside(pv_output *out, const char *path, mode_t mode) {
    int error = find_target(out, path);
    if (error) return error;
    if (snprintf(out->unfinished, sizeof out->unfinished, "%.*s.%d-%" PRIx64 PV_UNFINISHED_SUFFIX,
                 folder_length(out->target), out->target, (int)getpid(),
                 pv_os_random() ^ (uintptr_t)out) >= (int)sizeof out->unfinished)
        return ENAMETOOLONG;
    char folder[sizeof out->target + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(out->target), out->target);
    out->descriptor = pv_os_open_nameless(folder, mode);
    out->is_named = out->descriptor < 0;
    if (out->is_named) out->descriptor = open(out->unfinished, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return out->descriptor < 0 ? errno : 0;
}

static pv_io_cause cause_of(int error) {
    if (error) errno = error;
    return error ? PV_IO_SYSTEM : PV_IO_DONE;
}

pv_io_cause pv_output_begin(pv_output *output, const char *path, uint32_t flags) {
    *output = (pv_output){.descriptor = -1};
    if (flags & ~PV_OUTPUT_ANY_FILE) return cause_of(EINVAL);
    struct stat older;
    if (stat(path, &older) != 0) {
        if (errno != ENOENT) return PV_IO_SYSTEM;
        return cause_of(flags || lstat(path, &older) != 0 ? create_beside(output, path, 0666) : ENOENT);
    }
    if (!S_ISREG(older.st_mode)) {
        if (!flags) return S_ISDIR(older.st_mode) ? cause_of(EISDIR) : PV_IO_SPECIAL_FILE;
        output->descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        return output->descriptor < 0 ? PV_IO_SYSTEM : PV_IO_DONE;
    }
    int error = access(path, W_OK) == 0 ? create_beside(output, path, older.st_mode & 0777) : errno;
    if (!error) fchmod(output->descriptor, older.st_mode & 0777); /* undoes the umask, where there are modes */
    return cause_of(error);
}

pv_io_cause pv_output_write(pv_output *output, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t piece = size - done < PV_LARGEST_TRANSFER ? size - done : PV_LARGEST_TRANSFER;
        ssize_t put = write(output->descriptor, (const char *)bytes + done, piece);
        if (put < 0 && errno != EINTR) return PV_IO_SYSTEM;
        if (put > 0) done += (size_t)put;
    }
    return PV_IO_DONE;
}

pv_io_cause pv_output_commit(pv_output *output) {
    int error = 0;
    /* A link cannot replace a file, so the content gets a name of its own first. */
    if (*output->unfinished && !output->is_named) {
        output->is_named = pv_os_give_name(output->descriptor, output->unfinished);
        if (!output->is_named) error = errno;
    }
    if (close(output->descriptor) != 0 && !error) error = errno;
    if (output->is_named && !error && rename(output->unfinished, output->target) != 0) error = errno;
    if (output->is_named && error) unlink(output->unfinished);
    return cause_of(error);
}

void pv_output_abandon(pv_output *output) {
    close(output->descriptor);
    if (output->is_named) unlink(output->unfinished);
}
