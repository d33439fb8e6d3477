/* The standard streams carry bytes, as on POSIX. A console is told to take them as UTF-8 with escape codes. */
#include "os/system.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

/* The console outlives the command, so it gets these back. */
static struct {
    UINT code_page;
    HANDLE screen;
    DWORD mode;
} before;

/* _isatty would also be true of NUL. */
static bool get_console_mode(FILE *stream, DWORD *mode) {
    return _isatty(_fileno(stream)) && GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), mode);
}

bool is_terminal(FILE *stream) { return get_console_mode(stream, &(DWORD){0}); }

bool takes_escape_codes(FILE *stream) {
    DWORD mode;
    return get_console_mode(stream, &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static void restore_console(void) {
    SetConsoleMode(before.screen, before.mode);
    SetConsoleOutputCP(before.code_page);
}

static void restore_console_at_exit(void) {
    (void)fflush(NULL);
    restore_console();
}

static BOOL WINAPI restore_console_at_event(DWORD event) {
    (void)event;
    restore_console();
    return FALSE;
}

void prepare_standard_streams(void) {
    enum { BUFFER_SIZE = 1 << 14 };
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* Without a buffer, each character would be a call to the system. end_message flushes. */
    (void)setvbuf(stdout, NULL, _IOFBF, BUFFER_SIZE);
    (void)setvbuf(stderr, NULL, _IOFBF, BUFFER_SIZE);

    FILE *console = is_terminal(stdout) ? stdout : stderr;
    if (!get_console_mode(console, &before.mode)) return;
    before.screen = (HANDLE)_get_osfhandle(_fileno(console));
    before.code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(before.screen, before.mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleCtrlHandler(restore_console_at_event, TRUE);
    atexit(restore_console_at_exit);
}
