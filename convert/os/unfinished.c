#include "os/unfinished.h"

#include "os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 2 /* a profile and its report */, NAMES_TRIED = 1000 };

static const char *volatile names_to_remove[MOST_AT_ONCE];

static void replace_name_to_remove(const char *was, const char *now) {
    size_t i = 0;
    while (i < MOST_AT_ONCE && names_to_remove[i] != was) i++;
    if (i < MOST_AT_ONCE) names_to_remove[i] = now;
}

static void remove_unfinished(void) {
    for (size_t i = 0; i < MOST_AT_ONCE; i++) {
        const char *name = names_to_remove[i];
        if (name) unlink(name);
    }
}

static void end_by_signal(int number) {
    remove_unfinished();
    (void)signal(number, SIG_DFL);
    raise(number);
}

static bool ends_process(int number) {
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (number == harmless[i]) return false;
    return true;
}

/* Leaves alone a signal that is ignored, as under nohup, or that a sanitizer handles. */
static void replace_handlers(void (*was)(int), void (*now)(int)) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction present;
        if (ends_process(number) && sigaction(number, NULL, &present) == 0 && present.sa_handler == was)
            (void)signal(number, now);
    }
}

/* An output would otherwise get the number of a closed standard stream, and with it all that is printed there. Opened
 * the wrong way round, the stream still fails when it is used. */
static void occupy_closed_streams(void) {
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0) (void)open("/dev/full", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void guard_outputs(void) {
    occupy_closed_streams();
    (void)signal(SIGXFSZ, SIG_IGN);
    replace_handlers(SIG_DFL, end_by_signal);
    atexit(remove_unfinished);
}

void outlive_closed_pipes(void) { (void)signal(SIGPIPE, SIG_IGN); }

void ignore_ending_signals(void) { replace_handlers(end_by_signal, SIG_IGN); }

static void forget_name(unfinished_file *file) {
    if (file->name) replace_name_to_remove(file->name, NULL);
    free(file->name);
    file->name = NULL;
}

/* Linking the descriptor itself needs a privilege. */
static char *path_of_descriptor(int descriptor) { return format_text("/proc/self/fd/%d", descriptor); }

/* Returns as open or linkat does. */
static int create_or_link(const unfinished_file *file, const char *name) {
    if (file->descriptor < 0) return open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    char *source = path_of_descriptor(file->descriptor);
    int result = linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    free(source);
    return result;
}

/* Signals wait until the handler knows the name, which it must not learn while that may be another process's. */
static int give_name(unfinished_file *file, const char *target) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int result = -1;
    int error = EEXIST;
    for (int i = 0; i < NAMES_TRIED && error == EEXIST; i++) {
        free(file->name);
        file->name = format_text("%.*s.%d-%d" PV_UNFINISHED_SUFFIX, directory_length(target), target, (int)getpid(), i);
        result = create_or_link(file, file->name);
        error = result < 0 ? errno : 0;
    }
    if (error) forget_name(file);
    else replace_name_to_remove(NULL, file->name);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return result;
}

/* Such a file vanishes even after SIGKILL. Negative if the file system has none, or /proc is not there to name it. */
static int open_nameless(const char *target) {
    char *folder = format_text("%.*s.", directory_length(target), target);
    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    char *source = path_of_descriptor(descriptor);
    if (descriptor >= 0 && access(source, F_OK) != 0) {
        close(descriptor);
        descriptor = -1;
    }
    free(source);
    free(folder);
    return descriptor;
}

int begin_unfinished(unfinished_file *file, const char *target) {
    *file = (unfinished_file){.descriptor = open_nameless(target)};
    return file->descriptor < 0 ? give_name(file, target) : fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
}

bool put_in_place(unfinished_file *file, const char *target) {
    /* A link cannot replace a file. */
    if ((!file->name && give_name(file, target) < 0) || rename(file->name, target) != 0) return false;
    forget_name(file);
    return true;
}

void end_unfinished(unfinished_file *file) {
    if (file->name) unlink(file->name);
    forget_name(file);
    close_descriptor(file->descriptor);
}
