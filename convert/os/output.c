#include "os/output.h"

#include "os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

typedef struct protected_input {
    uint64_t device, inode;
    bool is_profile;
} protected_input;

static LIST(protected_input) protected_inputs;

void protect_input(uint64_t device, uint64_t inode, bool is_profile) {
    APPEND(&protected_inputs, (protected_input){device, inode, is_profile});
}

void protect_input_at(const char *path, bool is_profile) {
    file_status file = strcmp(path, "-") == 0 ? status_of_descriptor(STDIN_FILENO) : status_of(path);
    if (file.kind == REGULAR_FILE) protect_input(file.device, file.inode, is_profile);
}

static bool spares_inputs(output *out, const struct stat *older, bool in_place) {
    /* What the shell has just emptied for our output is lost already, or is new. */
    if (in_place && older->st_size == 0) return true;
    for (size_t i = 0; i < protected_inputs.count; i++) {
        const protected_input *file = &protected_inputs.items[i];
        if (file->device != older->st_dev || file->inode != older->st_ino) continue;
        out->replaces_input = true;
        if (in_place) out->refusal = "standard output leads into an input";
        else if (!file->is_profile || out->kind == LISTING)
            out->refusal = "it is an input, and the output would replace it";
    }
    return !out->refusal;
}

/* Unlike realpath, this follows a link whose target does not exist yet. */
static char *follow_links(const char *path) {
    char *current = copy_text(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t size = readlink(current, link, sizeof link);
        if (size <= 0) break;
        char *next = format_text("%.*s%.*s", link[0] == '/' ? 0 : directory_length(current), current, (int)size, link);
        free(current);
        current = next;
    }
    return current;
}

static mode_t mode_of_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *stream_of(int descriptor) { return descriptor < 0 ? NULL : allocated(fdopen(descriptor, "wb")); }

static FILE *open_beside(output *out, mode_t mode) {
    out->target = follow_links(out->path);
    int descriptor = begin_unfinished(&out->beside, out->target);
    if (descriptor >= 0) fchmod(descriptor, mode); /* some file systems have no modes */
    return stream_of(descriptor);
}

static bool is_standard_output(const struct stat *file) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev && standard.st_ino == file->st_ino;
}

static FILE *open_stream(output *out) {
    struct stat older;
    if ((strcmp(out->path, "-") == 0 ? fstat(STDOUT_FILENO, &older) : stat(out->path, &older)) != 0)
        return errno == ENOENT ? open_beside(out, mode_of_new_files()) : NULL;
    if (is_standard_output(&older)) return spares_inputs(out, &older, true) ? stdout : NULL;
    if (!S_ISREG(older.st_mode)) return stream_of(open(out->path, O_WRONLY | O_NOCTTY | O_CLOEXEC));
    if (!spares_inputs(out, &older, false)) return NULL;
    return access(out->path, W_OK) == 0 ? open_beside(out, older.st_mode & 0777) : NULL;
}

static void note_failure(output *out) {
    if (!out->error) out->error = errno ? errno : EIO; /* NOLINT(clang-analyzer-unix.Errno): only after a failure */
}

static const char *failure_of(const output *out) {
    return out->refusal || !out->error ? out->refusal : strerror(out->error);
}

static void close_stream(output *out) {
    if (!out->stream) return;
    if (fflush(out->stream) != 0 || ferror(out->stream)) note_failure(out);
    if (out->stream != stdout && fclose(out->stream) != 0) note_failure(out);
    else if (out->stream == stdout) clearerr(stdout);
    out->stream = NULL;
}

FILE *output_stream(output *out) {
    if (out->stream || failure_of(out)) return out->stream;
    out->stream = open_stream(out);
    if (!out->stream) {
        note_failure(out);
    } else if (out->kind == BINARY_PROFILE && isatty(fileno(out->stream))) {
        out->refusal = "a binary profile is not written to a terminal";
        close_stream(out);
    }
    return out->stream;
}

const char *output_write(void *out, const void *bytes, size_t size) {
    output *self = out;
    FILE *stream = output_stream(self);
    if (stream && fwrite(bytes, 1, size, stream) != size) note_failure(self);
    return failure_of(self);
}

const char *output_seal(output *out) {
    if (out->sealed) return failure_of(out);
    FILE *stream = output_stream(out);
    if (stream && out->replaces_input && ftello(stream) == 0)
        out->refusal = "it is an input, and an empty file would replace it";
    close_stream(out);
    out->sealed = true;
    return failure_of(out);
}

void output_abandon(output *out) {
    close_stream(out);
    if (out->target) end_unfinished(&out->beside);
    free(out->target);
    out->target = NULL;
}

const char *output_commit(output *out) {
    if (!output_seal(out) && out->target) {
        if (out->kind != LISTING) ignore_ending_signals();
        if (!put_in_place(&out->beside, out->target)) note_failure(out);
    }
    output_abandon(out);
    return failure_of(out);
}
