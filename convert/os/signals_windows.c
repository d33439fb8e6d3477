/* Ctrl+C, Ctrl+Break and the closing of the console run a handler on a new thread, while the others go on. */
#include "os/signals.h"

#include "../../lib/os/win32.h"
#include "os/unfinished.h"

static SRWLOCK ending = SRWLOCK_INIT;
static bool ignores_events;

/* If the process is to end, the lock stays taken, so that no output begins or is committed meanwhile. */
static BOOL WINAPI end_by_event(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&ending);
    bool ignored = ignores_events;
    if (ignored) ReleaseSRWLockExclusive(&ending);
    else remove_unfinished();
    return ignored;
}

void guard_outputs(void) {
    SetConsoleCtrlHandler(end_by_event, TRUE);
    atexit(remove_unfinished);
}

/* A write to a closed pipe is always an error here. */
void outlive_closed_pipes(void) {}

void ignore_ending_signals(void) {
    AcquireSRWLockExclusive(&ending);
    ignores_events = true;
    ReleaseSRWLockExclusive(&ending);
}

void remove_file_at_once(const char *path) {
    wchar_t *full = *path ? pv_win_path(path) : NULL;
    if (full) DeleteFileW(full);
    free(full);
}

int begin_guarded(pv_output *file, const char *path, bool is_special) {
    if (is_special) return begin_unfinished(file, path);
    AcquireSRWLockExclusive(&ending);
    int error = begin_unfinished(file, path);
    ReleaseSRWLockExclusive(&ending);
    return error;
}
