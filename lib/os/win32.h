/* Paths, errors and opening on Windows. The command's os/ needs the same, and may include this one private header. */
#ifndef PV_OS_WIN32_H
#define PV_OS_WIN32_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

/* Sets errno from the last error, to a number that Microsoft's strerror knows. Returns false. */
static inline bool pv_win_failed(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: errno = EACCES; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: errno = ENOMEM; break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: errno = EPIPE; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_CANT_RESOLVE_FILENAME: errno = EMLINK; break;
    case ERROR_NO_UNICODE_TRANSLATION: errno = EILSEQ; break;
    case ERROR_WRITE_PROTECT: errno = EROFS; break;
    case ERROR_FILE_TOO_LARGE: errno = EFBIG; break;
    case ERROR_TOO_MANY_OPEN_FILES: errno = EMFILE; break;
    case ERROR_INVALID_HANDLE: errno = EBADF; break;
    default: errno = EIO;
    }
    return false;
}

/* The functions that return text give NULL and a last error, or memory for the caller to free. */
static inline void *pv_win_allocate(size_t size) {
    void *block = malloc(size);
    if (!block) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return block;
}

static inline wchar_t *pv_win_widen(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = count ? pv_win_allocate((size_t)count * sizeof *wide) : NULL;
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

static inline char *pv_win_narrow(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = size ? pv_win_allocate((size_t)size) : NULL;
    if (text) WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* Of a result of pv_win_path: NUL, CON or a named pipe. */
static inline bool pv_win_is_device(const wchar_t *full) {
    return wcsncmp(full, L"\\\\.\\", 4) == 0 && !(full[4] && full[5] == L':' && full[6]);
}

/* A UTF-8 path as the wide calls take it. It is absolute and has the prefix that lifts the limit of 260 characters. */
static inline wchar_t *pv_win_path(const char *path) {
    enum { PREFIX_ROOM = 8 };
    wchar_t *given = pv_win_widen(path);
    if (!given) return NULL;
    if (wcsncmp(given, L"\\\\?\\", 4) == 0) {
        /* After the prefix, the system does not take a slash for a separator. */
        for (wchar_t *slash = given; (slash = wcschr(slash, L'/'));) *slash = L'\\';
        return given;
    }
    SetLastError(ERROR_INVALID_NAME); /* for an empty one */
    DWORD count = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *room = count ? pv_win_allocate((PREFIX_ROOM + (size_t)count) * sizeof *room) : NULL;
    DWORD length = room ? GetFullPathNameW(given, count, room + PREFIX_ROOM, NULL) : 0;
    free(given);
    if (length == 0 || length >= count) {
        free(room);
        return NULL;
    }
    const wchar_t *full = room + PREFIX_ROOM;
    const wchar_t *prefix = L"\\\\?\\";
    if (full[0] == L'\\') prefix = full[2] == L'.' || full[2] == L'?' ? L"" : L"\\\\?\\UNC";
    if (full[0] == L'\\' && *prefix) full++;
    wmemmove(room + wcslen(prefix), full, wcslen(full) + 1);
    wmemcpy(room, prefix, wcslen(prefix));
    return room;
}

/* Of a file or a folder that exists. Other processes may write, rename and delete it meanwhile, as on POSIX. */
static inline HANDLE pv_win_open(const char *path, DWORD access, DWORD flags) {
    wchar_t *full = pv_win_path(path);
    if (!full) return INVALID_HANDLE_VALUE;
    HANDLE handle = CreateFileW(full, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    DWORD error = GetLastError();
    free(full);
    SetLastError(error);
    return handle;
}

/* Where an open file is, with links followed and with the prefix. */
static inline char *pv_win_final_path(HANDLE handle) {
    DWORD count = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
    wchar_t *wide = count ? pv_win_allocate((size_t)count * sizeof *wide) : NULL;
    DWORD length = wide ? GetFinalPathNameByHandleW(handle, wide, count, 0) : 0;
    char *path = length && length < count ? pv_win_narrow(wide) : NULL;
    free(wide);
    return path;
}

/* Sets `*got` to 0 at the end, which on a pipe Windows takes for an error. */
static inline bool pv_win_read(HANDLE handle, void *room, DWORD size, size_t *got) {
    DWORD count = 0;
    BOOL ok;
    /* A writer's empty write reaches the reader as an empty read. It is no end if this is a pipe and still open. */
    do ok = ReadFile(handle, room, size, &count, NULL);
    while (ok && count == 0 && size && PeekNamedPipe(handle, NULL, 0, NULL, NULL, NULL));
    *got = count;
    if (ok || GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF) return true;
    return pv_win_failed();
}

/* For a loop that retries what another process blocks. Pauses, or returns false once the time is up. `*deadline` starts
 * as 0. */
static inline bool pv_win_pause(uint64_t *deadline, unsigned milliseconds) {
    if (!*deadline) *deadline = GetTickCount64() + milliseconds;
    if (GetTickCount64() > *deadline) return false;
    Sleep(1);
    return true;
}

#endif
