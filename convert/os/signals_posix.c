#include "os/signals.h"

#include "os/unfinished.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static void end_by_signal(int number) {
    remove_unfinished();
    (void)signal(number, SIG_DFL);
    raise(number);
}

static bool ends_process(int number) {
#ifdef __APPLE__
    if (number == SIGINFO || number == SIGIO) return false; /* Ctrl+T sends the first */
#endif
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
        if (fcntl(number, F_GETFD) < 0) (void)open("/dev/zero", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void guard_outputs(void) {
    occupy_closed_streams();
    (void)signal(SIGXFSZ, SIG_IGN);
    replace_handlers(SIG_DFL, end_by_signal);
    atexit(remove_unfinished);
}

void outlive_closed_pipes(void) { (void)signal(SIGPIPE, SIG_IGN); }

void ignore_ending_signals(void) { replace_handlers(end_by_signal, SIG_IGN); }

void remove_file_at_once(const char *path) { unlink(path); }

int begin_guarded(pv_output *file, const char *path, bool is_special) {
    sigset_t held;
    sigset_t before;
    /* Signals wait until the handler knows the name. A FIFO has none, and opening it may take for ever. */
    if (is_special) sigemptyset(&held);
    else sigfillset(&held);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    int error = begin_unfinished(file, path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}
