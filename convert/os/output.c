#include "os/output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* For the signal handler. Only one output is open at a time. */
static const char *volatile file_to_remove;

static void remove_unfinished(void) {
    const char *path = file_to_remove;
    if (path) unlink(path);
}

static void end_by_signal(int number) {
    remove_unfinished();
    (void)signal(number, SIG_DFL);
    raise(number);
}

void guard_outputs(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], end_by_signal) == SIG_IGN) (void)signal(fatal[i], SIG_IGN); /* as under nohup */
    (void)signal(SIGXFSZ, SIG_IGN);
    atexit(remove_unfinished);
}

static int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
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

static FILE *open_beside(output *out, mode_t mode) {
    out->target = follow_links(out->path);
    char *name = format_text("%.*s.XXXXXX" PV_UNFINISHED_SUFFIX, directory_length(out->target), out->target);
    int fd = mkstemps(name, (int)strlen(PV_UNFINISHED_SUFFIX));
    if (fd < 0) {
        free(name);
        return NULL;
    }
    file_to_remove = out->unfinished = name;
    fchmod(fd, mode); /* some file systems have no modes */
    return allocated(fdopen(fd, "wb"));
}

static bool is_standard_output(const struct stat *file) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev && standard.st_ino == file->st_ino;
}

static FILE *open_stream(output *out) {
    struct stat older;
    if (strcmp(out->path, "-") == 0) return stdout;
    if (stat(out->path, &older) != 0) return errno == ENOENT ? open_beside(out, mode_of_new_files()) : NULL;
    if (is_standard_output(&older)) return stdout;
    if (!S_ISREG(older.st_mode)) return fopen(out->path, "wb");
    return access(out->path, W_OK) == 0 ? open_beside(out, older.st_mode & 0777) : NULL;
}

static void note_failure(output *out) {
    if (!out->error) out->error = errno ? errno : EIO; /* NOLINT(clang-analyzer-unix.Errno): only after a failure */
}

FILE *output_stream(output *out) {
    if (!out->stream && !out->error) out->stream = open_stream(out);
    if (!out->stream) note_failure(out);
    return out->stream;
}

const char *output_write(void *out, const void *bytes, size_t size) {
    output *self = out;
    FILE *stream = output_stream(self);
    if (stream && fwrite(bytes, 1, size, stream) != size) note_failure(self);
    return self->error ? strerror(self->error) : NULL;
}

static void close_stream(output *out) {
    if (!out->stream) return;
    if (fflush(out->stream) != 0 || ferror(out->stream)) note_failure(out);
    if (out->stream != stdout && fclose(out->stream) != 0) note_failure(out);
    else if (out->stream == stdout) clearerr(stdout);
    out->stream = NULL;
}

static void forget_paths(output *out) {
    file_to_remove = NULL;
    free(out->unfinished);
    free(out->target);
    out->unfinished = out->target = NULL;
}

void output_abandon(output *out) {
    close_stream(out);
    if (out->unfinished) unlink(out->unfinished);
    forget_paths(out);
}

const char *output_commit(output *out) {
    output_stream(out);
    close_stream(out);
    if (!out->error && out->unfinished && rename(out->unfinished, out->target) != 0) note_failure(out);
    if (out->error) output_abandon(out);
    forget_paths(out);
    return out->error ? strerror(out->error) : NULL;
}
