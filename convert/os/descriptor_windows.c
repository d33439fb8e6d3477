#include "os/descriptor.h"

#include "../../lib/os/win32.h"
#include "os/paths.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

/* As long as the library waits for the runtime's lock. Here that lock also stops readers that do not ask for it. */
enum { PATIENCE_MILLISECONDS = 10000, LARGEST_READ = 1 << 30 };

int open_descriptor(const char *path) {
    uint64_t deadline = 0;
    HANDLE handle;
    while ((handle = pv_win_open(path, GENERIC_READ, 0)) == INVALID_HANDLE_VALUE) {
        bool is_busy = GetLastError() == ERROR_SHARING_VIOLATION;
        pv_win_failed();
        if (!is_busy || !pv_win_pause(&deadline, PATIENCE_MILLISECONDS)) return -1;
    }
    int descriptor = _open_osfhandle((intptr_t)handle, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) CloseHandle(handle);
    return descriptor;
}

int open_for_reading(const char *path) { return strcmp(path, "-") == 0 ? _dup(STANDARD_INPUT) : open_descriptor(path); }

void close_descriptor(int descriptor) {
    if (descriptor >= 0) _close(descriptor);
}

bool read_piece(int descriptor, char *room, size_t size, size_t *got) {
    uint64_t deadline = 0;
    DWORD wanted = size < LARGEST_READ ? (DWORD)size : LARGEST_READ;
    while (!pv_win_read((HANDLE)_get_osfhandle(descriptor), room, wanted, got)) {
        if (GetLastError() == ERROR_LOCK_VIOLATION && pv_win_pause(&deadline, PATIENCE_MILLISECONDS)) continue;
        if (status_of_descriptor(descriptor).kind == DIRECTORY) errno = EISDIR;
        return false;
    }
    return true;
}

int64_t position_of(int descriptor) {
    return GetFileType((HANDLE)_get_osfhandle(descriptor)) == FILE_TYPE_DISK ? _lseeki64(descriptor, 0, SEEK_CUR) : -1;
}

void move_to(int descriptor, int64_t position) { _lseeki64(descriptor, position, SEEK_SET); }
